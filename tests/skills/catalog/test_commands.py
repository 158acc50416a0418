import json
import re
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from skills.catalog import checking, registry
from tests.skills.catalog.writing import write
from tests.skills.chatting import allow, ask, files

GUIDE = Path(__file__).parents[3] / "docs" / "writing-skills.md"
TABLE = "| 参数名 | 类型 | 必填 | 默认值 |\n|---|---|---|---|\n"


@pytest.fixture(autouse=True)
def own(settings, tmp_path):
    settings.QINGHAI_HOME = tmp_path
    return tmp_path / "skills"


def qinghai(*args):
    out = StringIO()
    call_command(*map(str, args), stdout=out)
    return out.getvalue()


def test_a_new_skill_checks_and_answers_in_the_chat_at_once(world, own):
    allow(world, "lead")
    qinghai("new_skill", "Split-Tax")
    assert "/split_tax <amount> [rate=…]" in qinghai("check_skill", own / "split_tax" / "skill.md")
    assert "不含税金额 1,000.00，税额 130.00" in ask(world, "lead", "/split_tax 1130")


def test_the_guides_example_works(world, own):
    guide = GUIDE.read_text(encoding="utf-8")
    (own / "split_tax").mkdir(parents=True)
    for name, language in (("skill.md", "markdown"), ("implementation.py", "python")):
        block = re.search(f"```{language}\n(.*?)```", guide, re.S)[1]
        (own / "split_tax" / name).write_text(block, encoding="utf-8")
    assert checking.check(own) == []
    allow(world, "lead")
    assert "税额 60.00" in ask(world, "lead", "/split_tax 1060 rate=6")
    assert [file.name for file in files(world, "lead")] == ["价税分离.csv"]


@pytest.mark.parametrize(("name", "cause"), [("../up", "不能用"), ("im-sender", "占用"), ("draft", "exists")])
def test_new_skill_writes_over_nothing(own, name, cause):
    (own / "draft").mkdir(parents=True)
    with pytest.raises(CommandError, match=cause):
        qinghai("new_skill", name)
    assert list(own.parent.rglob("skill.md")) == []


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"code": "def run(:"}, "第 1 行"),
        ({"code": "def run(): ...\nreturn 1"}, "第 2 行"),
        ({"code": "x = 1"}, "没有可调用的函数"),
        ({"code": "__all__ = ['gone']"}, "gone"),
        ({"code": "def run(a, /): ..."}, "不能有 /"),
        ({"code": "def run(a: DataFrame): ..."}, "a 的类型是 DataFrame"),
        ({"code": "def run(a: ContactId | str): ..."}, "a 的类型是"),
        ({"code": "def run(a: date = date.today()): ..."}, "固定的值"),
        ({"code": "def run(a: int = 'x'): ..."}, "类型不符"),
        ({"code": "def run(): ...", "body": TABLE + "| b | | | |"}, "参数表里有 b"),
        ({"code": "def run(a, b): ...", "body": TABLE + "| b | | | |"}, "函数需要参数 a"),
        ({"code": "def run(a=1): ...", "body": TABLE + "| a | string | 否 | 1 |"}, "是 string，在函数里却是 int"),
        ({"code": "def run(a=1): ...", "body": TABLE + "| a | 整数 | Yes | 1 |"}, "是 必填，在函数里却是 可选"),
        ({"code": "def run(a=1): ...", "body": TABLE + "| a | int | No | `2` |"}, "是 2，在函数里却是 1"),
        ({"header": "permission: [admin]"}, "是不是想写 permissions"),
        ({"header": "routing_hints: {strong_marker: [a]}"}, "是不是想写 strong_markers"),
        ({"header": "permissions: [finance]"}, "不能写 finance"),
        ({"header": "server: true"}, "只有内置技能"),
        ({"header": "os: [widows]"}, "widows"),
        ({"header": "timeout: 9999"}, "3600"),
        ({"header": "commands: {go: away}"}, "/go 指向 away"),
        ({"header": "routing_hints: {requires_primary_marker: true}"}, "找不到这个技能"),
        ({"body": "See references/rates.md."}, "references/rates.md"),
        ({"body": ""}, "既没有正文"),
        ({"name": "im_sender"}, "内置技能叫 im_sender"),
    ],
)
def test_check_skill_explains_each_fault(tmp_path, parts, fault):
    with pytest.raises(CommandError, match=re.escape(fault)) as refusal:
        qinghai("check_skill", write(tmp_path, **parts))
    assert str(refusal.value).count("\n- ") == 1


def test_check_skill_wants_a_skill_and_says_what_this_computer_lacks(tmp_path):
    for path, cause in ((tmp_path, "没有 skill.md"), (tmp_path / "gone", "不是技能文件夹")):
        with pytest.raises(CommandError, match=cause):
            qinghai("check_skill", path)
    folder = write(tmp_path, code="import csv, helpers\nfrom our_erp.api import x\ndef run(): ...")
    (folder / "helpers.py").touch()
    assert re.findall(r"导入的 (\w+)", qinghai("check_skill", folder)) == ["our_erp"]


def test_the_built_in_skills_are_in_order():
    assert checking.check(registry.BUILTIN) == []


@pytest.mark.django_db
def test_list_skills_tells_the_usable_from_the_unavailable_and_the_broken(own):
    plain = write(own, "plain")
    write(own, "labels", header="metadata: {openclaw: {requires: {bins: [no-such-printer]}}}")
    broken = write(own, "broken", description="")
    listing = json.loads(qinghai("list_skills", "--json"))
    skills = {skill.pop("name"): skill for skill in listing["skills"]}
    assert skills["plain"] == {"description": "A demonstration", "path": str(plain / "skill.md"), "available": True}
    assert skills["labels"]["available"] is False
    assert [problem["path"] for problem in listing["problems"]] == [str(broken / "skill.md")]
    assert re.search("no-such-printer.*没有 description", qinghai("list_skills"), re.S)
