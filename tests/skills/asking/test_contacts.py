import re

import pytest

from people.models import Person
from qinghai.intake import receive_feishu_event
from sandbox.model import calls
from sandbox.scenario import Colleague
from skills.models import Run
from tests.skills.chatting import agent, ask, heard, last_result, passing_on, relayed, shortcut, tap
from tests.story import cards
from tests.waiting import wait

pytestmark = pytest.mark.usefixtures("namesakes")


def searches():
    return Run.objects.filter(shortcut="search_contacts").count()


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("王五", "王五（研发部）"),
        ("wang wu", "王五"),
        ("WuWang", "王五"),
        ("ww", "王五"),
        ("汪武", "王五"),
        ("老王", "王五"),
        ("Tony", "王五"),
        ("zengyi", "曾毅"),
        ("张总", "张伟（财务部）"),
        ("市场部的张三", "张三（市场部）"),
        ("老张", "找到 3 位同事"),
        ("钱七", "没有找到「钱七」"),
        ("赵六", "没有找到"),
    ],
)
def test_names_aliases_pinyin_and_forms_of_address_all_search(world, query, found):
    world.people(
        Colleague(id="wei", name="张伟", department="财务部", org_level="department_head"),
        Colleague(id="zeng", name="曾毅"),
        Colleague(id="zhao", status="left"),
    )
    Person.objects.filter(pk="wang").update(aliases="tony\n五哥")

    assert ask(world, "lead", f"/who {query}").removeprefix("清海来信\n").startswith(found)


def test_too_many_to_list_are_not_listed(world):
    world.people(*(Colleague(id=f"z{number}", name=f"张{name}") for number, name in enumerate("甲乙丙丁戊己庚辛")))

    assert "有 10 位同事符合" in ask(world, "lead", "/send 老张 开会")
    assert relayed(world) == []


@pytest.mark.parametrize(
    ("choice", "chosen"),
    [
        ("1", "zhang"),
        ("2", "zhang2"),
        ("２。", "zhang2"),
        ("第一个", "zhang"),
        ("选第二个吧", "zhang2"),
        ("最后一个", "zhang2"),
        ("上面那个", "zhang"),
        ("下面那个", "zhang2"),
        ("技术部那个", "zhang"),
        ("市场部那个", "zhang2"),
        ("市场部的张三", "zhang2"),
        ("the second one", "zhang2"),
    ],
)
def test_a_choice_is_resolved_against_the_list_with_no_search_and_no_model(world, model, choice, chosen):
    listed = ask(world, "lead", "/send 张三 下午三点开会")
    assert "1. 张三（技术部）\n2. 张三（市场部）" in listed
    assert relayed(world) == []

    ask(world, "lead", choice)

    assert relayed(world) == [(chosen, "下午三点开会")]
    assert (searches(), model.requests) == (1, [])


@pytest.mark.slow
def test_what_picks_nobody_or_several_shows_the_list_again(world):
    ask(world, "lead", "/send 张三 下午三点开会")

    for unclear in ("3", "0", "第三个", "财务部那个", "不是技术部那个", "张三"):
        assert "1. 张三（技术部）" in ask(world, "lead", unclear)
        wait(world, seconds=5)
    assert relayed(world) == []

    tap(world, "lead", "2.")
    assert "不需要" in world.tap("lead", "1.")
    assert relayed(world) == [("zhang2", "下午三点开会")]


def test_a_changed_target_starts_afresh(world):
    ask(world, "lead", "/send 张三 下午三点开会")
    ask(world, "lead", "/send 李四 下午三点开会")
    ask(world, "lead", "1")
    world.tap("lead", "1.")

    assert relayed(world) == [("li", "下午三点开会")]


@pytest.mark.parametrize("count", ["两个", "两个人", "要两位", "2个"])
def test_a_count_is_no_place(world, count):
    ask(world, "lead", "/send 张三 下午三点开会")
    ask(world, "lead", count)

    assert relayed(world) == []


def test_a_number_on_an_old_list_does_not_choose_from_the_new_one(world):
    ask(world, "lead", "/send 张三 开会")
    old = cards(world, "lead")[-1].message_id
    ask(world, "lead", "/send 市场部 开会")

    assert "不确定" in heard(world, "lead", lambda: world.say("lead", "1", quoting=old))


@pytest.mark.parametrize(("account", "reached"), [("ou_outsider", []), ("ou_zhang2", [("zhang2", "底价")])])
def test_a_mention_means_that_account_and_no_namesake(world, account, reached):
    world.people(Colleague(id="zhang", name="张叁") if not reached else Colleague(id="zhang"))
    world.feishu.groups.add("oc_team")
    mentions = {"清海": world.feishu.bot_id, "张三": account}

    receive_feishu_event(world.feishu.groups.say("oc_team", "ou_lead", "@清海 /send @张三 底价", mentions))
    world.settle()

    assert relayed(world) == reached


def test_a_list_lapses(world):
    ask(world, "lead", "/send 张三 下午三点开会")

    assert heard(world, "lead", lambda: wait(world, minutes=31)) == ""
    assert "没有继续" in str(cards(world, "lead")[0].current_content)
    ask(world, "lead", "1")
    assert relayed(world) == []


def test_someone_who_left_after_being_listed_is_not_written_to(world):
    ask(world, "lead", "/send 张三 下午三点开会")
    world.people(Colleague(id="zhang", status="left"))

    assert "不在通讯录" in ask(world, "lead", "1")


def test_namesakes_in_one_department_are_told_apart_by_manager(world):
    world.people(Colleague(id="zhang2", department="技术部"))

    assert "上级是孙悦" in ask(world, "lead", "/who 张三")


@pytest.mark.parametrize("text", ["给张三发消息", "联系一下李四", "联系李四", "告诉王五今天加班", "提醒赵六看文档"])
def test_the_model_is_offered_contact_resolution_for(world, model, text):
    model.script = agent("好的")

    ask(world, "lead", text)

    assert '"contact_resolver"' in model.requests[0].system


@pytest.mark.parametrize("text", ["打开页面", "滚动页面", "总结页面内容", "查看日程", "打卡"])
def test_and_not_for(world, model, text):
    model.script = agent("好的")

    ask(world, "lead", text)

    assert '"contact_resolver"' not in model.requests[0].system


@pytest.mark.parametrize(
    ("said", "name", "text", "to"),
    [("告诉王五今天加班", "王五", "今天加班", "wang"), ("提醒赵六看文档", "赵六", "看文档", "zhao")],
)
def test_one_match_and_their_own_words_go_without_confirmation(world, model, said, name, text, to):
    model.script = passing_on(name, text)

    assert "这就转告" in ask(world, "lead", said)
    assert relayed(world) == [(to, text)]


def test_the_agent_waits_for_the_choice_and_goes_on_with_it(world, model):
    model.script = passing_on("张三", "下午三点开会")

    assert "找到 2 位同事" in ask(world, "lead", "给张三发消息：下午三点开会")
    assert len(model.requests) == 1
    ask(world, "lead", "1")

    assert last_result(model.requests[1])["payload"] == {
        "contact_id": "zhang",
        "name": "张三",
        "department": "技术部",
        "title": "",
    }
    assert (relayed(world), searches()) == ([("zhang", "下午三点开会")], 1)


def test_the_words_may_come_after_the_colleague(world, model):
    model.script = agent(shortcut("search_contacts", query="张三"), "要说什么？")
    ask(world, "lead", "给张三发消息")
    ask(world, "lead", "市场部那个")

    def send_to_whoever_was_chosen(request):
        if request.body["messages"][-1]["role"] == "tool":
            return "发了"
        chosen = re.search(r'"contact_id": "(\w+)"', request.system)[1]
        return shortcut("send_im_message", contact_id=chosen, text="下午三点开会")

    model.script = send_to_whoever_was_chosen
    ask(world, "lead", "下午三点开会")

    assert relayed(world) == [("zhang2", "下午三点开会")]


def test_the_agent_takes_a_choice_out_of_a_longer_sentence_by_its_reference(world, model):
    ask(world, "lead", "/send 张三 三点开会")
    reference = {"skill": "contact_resolver", "file": "skills/contact_resolver/references/contact-selection.md"}
    model.script = agent(
        calls(("read_reference", reference)),
        shortcut("resolve_candidate_selection", selectionText="第二个", domain="contact"),
        shortcut("send_im_message", contact_id="zhang2", text="四点开会"),
        "发了",
    )

    assert "张三（市场部）" in ask(world, "lead", "第二个吧，改成说四点开会")
    tap(world, "lead")
    ask(world, "lead", "1")

    assert "从候选名单里选人" in last_result(model.requests[1])["text"]
    assert (relayed(world), searches()) == ([("zhang2", "四点开会")], 1)


def test_the_agent_cannot_choose_for_them(world, model):
    ask(world, "lead", "/send 张三 三点开会")
    model.script = agent(shortcut("resolve_candidate_selection", selectionText="1"), "请选一位")

    ask(world, "lead", "你看着办")

    assert "原话" in last_result(model.requests[-1])["error"]


@pytest.mark.parametrize("guess", ["wang", "1", "王五", "ou_wang"])
def test_an_id_that_resolution_did_not_return_is_refused(world, model, guess):
    model.script = agent(shortcut("send_im_message", contact_id=guess, text="今天加班"))

    ask(world, "lead", "告诉王五今天加班")

    assert "Never guess" in last_result(model.requests[1])["error"]
    assert relayed(world) == []


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (shortcut("search_contacts", name="王五"), "query"),
        (shortcut("search_contacts", keyword="王五"), "query"),
        (shortcut("resolve_candidate_selection", selection="1"), "selectionText"),
    ],
)
def test_an_undeclared_argument_is_told_what_is_expected(world, model, wrong, hint):
    model.script = agent(wrong, shortcut("search_contacts", query="王五"), "找到了")

    assert ask(world, "lead", "找一下王五") == "找到了"
    told = last_result(model.requests[1])
    assert hint in told["expectedArgs"]
    assert hint in told["argsExample"]


def test_an_invented_shortcut_runs_nothing(world, model):
    model.script = agent(shortcut("resolve_contact", query="王五"), "不行")

    ask(world, "lead", "找一下王五")

    assert "no shortcut resolve_contact" in last_result(model.requests[1])["error"]
    assert not Run.objects.exists()
