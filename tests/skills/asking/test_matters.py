import pytest

from facts.models import WorkItem
from tests.skills.chatting import agent, allow, ask, heard, shortcut
from tests.story import TITLE, asked, at, cards, overdue, sent, speaking

FOLLOW = "帮我跟进一下王五的接口文档，周五前"


def test_a_requested_follow_up_goes_through_the_core_and_the_gate_like_any_other(world):
    assert "3月20日" in ask(world, "lead", FOLLOW)
    item = WorkItem.objects.get()
    assert (item.title, item.owner_id, item.due_at) == ("接口文档", "wang", at("20 19:00"))

    world.run_until(at("23 12:00"))
    assert sent(world, item.pk) == ["23 11:10 ask wang"]
    assert "李雷请我跟进" in cards(world, "wang")[0].text

    world.press("wang", item.pk, "done")
    assert "王五：已完成" in heard(world, "lead", lambda: world.run_until(at("23 12:30")))
    assert "没有你的待办" in ask(world, "wang", "我有什么待办")


@pytest.mark.slow
def test_the_requester_hears_of_a_misreading_and_of_a_managers_dismissal(world, model):
    model.script = speaking({"answers": [{"question": 0, "meaning": "done"}]})
    allow(world, "sun")
    ask(world, "sun", "/follow 王五 明天 接口文档")
    item = WorkItem.objects.get().pk
    world.run_until(at("18 12:00"))
    ask(world, "wang", "差不多了")
    world.run_until(at("18 12:30"))

    world.press("wang", None, "misread")
    assert "王五撤回了" in heard(world, "sun", lambda: world.run_until(at("18 13:00")))
    world.run_until(at("19 12:00"))
    world.press("lead", item, "dismiss")
    assert "李雷：不再跟进" in heard(world, "sun", lambda: world.run_until(at("19 12:30")))


def test_a_deadline_that_the_model_clipped_is_shown_first(world, model):
    follow = shortcut("follow_up", contact_id="wang", deadline="周五前", title="接口文档")
    model.script = agent(shortcut("search_contacts", query="王五"), follow)

    assert "请确认" in ask(world, "lead", "帮我跟进一下王五的接口文档，下周五前")


def test_in_draft_mode_no_question_is_promised(world):
    world.policy(mode="draft")

    assert "还没有启用" in ask(world, "lead", FOLLOW)


def test_asking_again_moves_the_date_and_it_can_be_withdrawn(world):
    ask(world, "lead", FOLLOW)
    ask(world, "lead", "/follow 王五 明天 接口文档")
    assert WorkItem.objects.get().due_at == at("17 19:00")
    assert "王五 · 接口文档" in ask(world, "lead", "/todo")

    assert "不再跟进" in ask(world, "lead", "/unfollow 接口")
    world.run_until(at("19 12:00"))

    assert cards(world, "wang") == []


@pytest.mark.parametrize(
    ("text", "told"), [("帮我跟进一下王五的接口文档，尽快", "具体是什么时候"), ("/follow 王五 周五 涨薪的事", "HR")]
)
def test_a_vague_date_or_a_sensitive_topic_makes_no_item(world, text, told):
    assert told in ask(world, "lead", text)
    assert not WorkItem.objects.exists()


def test_anyone_can_ask_about_their_own_matters_and_no_one_elses(world):
    overdue(world, "T2", owner="wang", title="别人的事")
    asked(world)

    answer = ask(world, "zhang", "我有什么待办")

    assert f"等你回复的：\n• {TITLE}" in answer
    assert "别人的事" not in answer


def test_a_manager_hears_what_is_stuck_in_their_own_team_but_nothing_sensitive(world):
    overdue(world, "T2", owner="zhao", title="别组的事")
    overdue(world, "T3", owner="wang", title="王五的涨薪申请", due="2025-01-01 10:00")
    asked(world)

    answer = ask(world, "head", "我们组有什么卡住了")
    assert (answer.startswith(f"你的团队里卡住的事：\n• {TITLE} · 张三 · 等待答复"), answer.count("•")) == (True, 1)
    assert "没有同事向你汇报" in ask(world, "wang", "/stuck")
