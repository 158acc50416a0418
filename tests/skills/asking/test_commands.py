import json

import pytest

from qinghai.intake import receive_feishu_event
from sandbox.scenario import Colleague
from skills.models import Run
from tests.skills.chatting import ask, relayed

ECHO = """
import json

def echo(path: str, count: int = 1, note: str = ""):
    return json.dumps([path, count, note])
"""


@pytest.mark.parametrize(
    ("words", "given"),
    [
        (r"D:\logs\a.log", [r"D:\logs\a.log", 1, ""]),
        ('"my file" 2 it\'s a=b  "so"', ["my file", 2, 'it\'s a=b  "so"']),
        ("error.\u200blog", ["error.log", 1, ""]),
        ("a note=“两 个” count=3", ["a", 3, "两 个"]),
        ("a\u30002\u3000第一行\n第二行", ["a", 2, "第一行\n第二行"]),
    ],
)
def test_a_skill_with_code_is_a_slash_command(world, install, words, given):
    install("echo", ECHO)

    assert json.loads(ask(world, "lead", f"/echo {words}")) == given


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("/echo", "/echo ‹path› [count=…] [note=…]"),
        ("/echo a many", "count"),
        ("/echo a machine=Z", "Z"),
        ("/ecko a", "没有 /ecko"),
        ("/send 王五", "/send ‹收件人› ‹要带的话›"),
    ],
)
def test_a_wrong_command_names_the_cause_and_runs_nothing(world, install, text, told):
    install("echo", ECHO)

    assert told in ask(world, "lead", text)
    assert not Run.objects.filter(status="done").exists()


def test_a_chinese_keyboard_will_do(world):
    ask(world, "lead", "／send王五\u3000开会")

    assert relayed(world) == [("wang", "开会")]


def test_a_broken_skill_says_why_and_spoils_nothing_else(world, install):
    install("echo", "def echo(:")

    assert "这个技能有问题" in ask(world, "lead", "/echo a")
    assert "/send" in ask(world, "lead", "/help")


def test_help_lists_only_what_the_person_may_use(world):
    for_a_user, for_anyone = ask(world, "lead", "/help"), ask(world, "wang", "/help")

    assert "/send ‹收件人› ‹要带的话›" in for_a_user
    assert "/reboot" not in for_a_user
    assert "/todo" in for_anyone
    assert "/send" not in for_anyone
    assert "收件人: 同事的姓名" in ask(world, "lead", "/help send")


@pytest.mark.parametrize("text", ["/send 张三 开会", "告诉张三：开会", "帮我转告张三开会改期的事"])
def test_someone_with_no_role_gets_one_refusal_and_it_is_on_record(world, model, text):
    assert ask(world, "wang", text).count("没有这项权限") == 1

    assert [(run.person_id, run.skill, run.status) for run in Run.objects.all()] == [("wang", "im_sender", "refused")]
    assert (relayed(world), model.requests) == ([], [])


def test_strangers_and_leavers_get_nothing(world):
    world.people(Colleague(id="lead", status="left"))
    receive_feishu_event(world.feishu.message_event("ou_stranger", "/help"))

    ask(world, "lead", "/send 王五 再见")

    assert world.feishu.messages == []


@pytest.mark.parametrize(
    ("text", "fault"), [("/send", "缺少‹收件人›。 缺少‹要带的话›。"), ("/tail a.log lines=很多", "没看懂 lines")]
)
def test_a_fault_in_a_command_is_told_in_the_words_of_its_help(world, text, fault):
    assert ask(world, "lead", text).startswith(fault)
