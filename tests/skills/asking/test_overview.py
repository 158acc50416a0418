"""A manager's questions about work, with a model and without."""

import json

import pytest

from facts.items import put_item
from facts.models import WorkItem
from sandbox.model import calls
from tests.plans import launch, ownerless
from tests.skills.chatting import agent, ask, last_result, shortcut
from tests.story import at, cards


@pytest.fixture(autouse=True)
def _plans(world):
    launch(world)
    WorkItem.objects.get(pk="pay").statuses.create(person_id="zhang", progress="约八成", cause="银行沙箱不稳定")


@pytest.fixture
def read(world, model):
    """What the tool tells the model when this person asks."""

    def read(asker, /, **args):
        model.script = agent(shortcut("read_work", **args), "好。")
        ask(world, asker, "最要紧的事是什么")
        result = last_result(model.requests[-1])
        return result.get("text") or result["error"]

    return read


def titles(text):
    return [line[2:].partition(" · ")[0] for line in text.splitlines() if line.startswith("• ")]


@pytest.mark.parametrize("text", ["/risks", "我们组这周有什么风险"])
def test_risks_come_with_their_causes_and_statuses(world, text):
    ownerless("stray")

    answer = ask(world, "lead", text)

    assert titles(answer) == ["星河上线", "支付联调", "数据迁移"]
    assert [word in answer for word in ("「支付联调」（张三）", "银行沙箱不稳定", "无人可问")] == [True] * 3
    assert "裁员" not in answer


@pytest.mark.parametrize("text", ["/project 星河", "星河项目到哪了", "星河怎么样了"])
def test_a_project_says_how_much_of_it_is_out_of_sight(world, text):
    answer = ask(world, "lead", text)

    assert titles(answer) == ["支付联调", "星河上线", "交互设计"]
    assert ("未开始" in answer, "另有 1 项" in answer, "裁员" in answer) == (True, True, False)


def test_an_unknown_or_foreign_project_lists_only_ones_own(world):
    assert [titles(ask(world, "lead", text)) for text in ("/project", "/project 品牌", "/project ?")] == [["星河"]] * 3
    assert titles(ask(world, "zhang", "/project 星河")) == ["支付联调", "交互设计"]


def test_a_flag_is_told_until_its_owner_gives_a_status(world):
    put_item("poster", {"flagged_at": at("16 08:00"), "flagged_in": "市场群"}, source="test")
    world.settle()
    assert "市场群" in ask(world, "sun", "/risks").partition("已逾期或卡住")[0]
    WorkItem.objects.get(pk="poster").statuses.create(person_id="zhao", note="来得及")
    assert "市场群" not in ask(world, "sun", "/risks")


def test_the_model_is_told_the_projects_and_offered_the_skill(world, model):
    for text in ("明天星河能按时上线吗", "最要紧的三件事是什么，哪个部门卡得最多", "帮我写下这周周报"):
        model.script = agent(calls(("load_skill", {"name": "work_overview"})), "好。")
        ask(world, "head", text)
        first, second = model.requests[-2:]
        facts = json.loads(first.body["messages"][0]["content"].split("\n\n")[1])
        assert "work_overview" in facts["skills"]
        assert facts["projects_that_work_overview_reads"] == ["星河"]
        assert "changed_since" in last_result(second)["shortcuts"]["read_work"]["expectedArgs"]


def test_the_first_request_does_not_grow_with_the_projects(world, model):
    WorkItem.objects.bulk_create(WorkItem(pk=f"p{n}", owner_id="zhang", project=f"第{n}号工程") for n in range(500))
    model.script = agent("好。")

    ask(world, "lead", "第499号工程能按时吗")

    first = json.dumps(model.requests[-1].body, ensure_ascii=False)
    assert (first.count("第499号工程"), first.count("号工程") < 25, len(first) < 8000) == (2, True, True)


def test_a_group_hears_neither_the_projects_nor_the_answer(world, model):
    world.feishu.groups.add("oc_dev")
    model.script = agent(shortcut("list_risks"), "支付联调逾期了。")

    world.say_in_group("lead", "oc_dev", "@清海 看看风险")

    assert "星河" not in json.dumps(model.requests[-2].body, ensure_ascii=False)
    assert "支付联调逾期了" in cards(world, "lead")[-1].text


def test_the_most_pressing_comes_first_with_counts_by_department(read):
    answer = read("boss", state="at_risk")

    assert titles(answer) == ["支付联调", "星河上线", "品牌官网"]
    assert "研发部 2、市场部 1" in answer


@pytest.mark.parametrize(
    ("args", "found"),
    [
        ({"person": "王五"}, ["星河上线"]),
        ({"team": "市场部"}, ["品牌官网", "宣传海报"]),
        ({"team": "李雷", "state": "overdue"}, ["支付联调"]),
        ({"project": "星河项目", "due_from": "2026-03-18", "due_until": "2026-03-18"}, ["宣传海报"]),
        ({"state": "done"}, ["交互设计"]),
        ({"person": "我"}, []),
    ],
)
def test_work_is_read_by_project_person_team_state_and_dates(read, args, found):
    assert titles(read("boss", **args)) == found


def test_naming_another_team_shows_nothing_of_it(read):
    assert [titles(read("lead", **args)) for args in ({"person": "赵六"}, {"team": "市场部"})] == [[], []]


@pytest.mark.slow
def test_a_weekly_report_is_given_what_changed(world, read):
    world.policy(mode="draft")
    world.run_until(at("17 08:00"))
    world.item("launch", due="2026-03-27")
    world.item("pay", state="done")

    answer = read("lead", changed_since="2026-03-17")

    assert titles(answer) == ["星河上线", "支付联调"]
    assert ("截止日从3月20日" in answer, "08:00 完成" in answer) == (True, True)


@pytest.mark.parametrize("text", ["/stuck", "/team_stuck"])
def test_the_commands_of_the_earlier_skill_still_work(world, text):
    assert titles(ask(world, "lead", text)) == ["支付联调"]
