"""Taking part in a group."""

from facts.models import WorkItem
from tests.skills.chatting import ask, heard
from tests.story import cards

GROUP = "oc_team"


def said_there(world):
    return [message.current_text for message in world.feishu.chat(GROUP) if message.from_bot]


def test_a_follow_ups_owner_and_date_are_said_where_it_was_asked_for(world):
    world.say_in_group("lead", GROUP, "@清海 帮我跟进一下王五的接口文档，周五前")

    [answer] = said_there(world)
    assert all(each in answer for each in ("王五", "接口文档", "3月20日"))
    assert cards(world, "lead") == []


def test_a_guess_at_the_owner_is_confirmed_there_by_the_asker_alone(world):
    world.say_in_group("lead", GROUP, "@清海 帮我跟进一下老王的接口文档，周五前")
    assert all(each in said_there(world)[0] for each in ("王五", "3月20日"))

    world.tap("zhang", "确认", chat=GROUP)
    assert not WorkItem.objects.exists()
    world.tap("lead", "确认", chat=GROUP)

    assert WorkItem.objects.get().owner_id == "wang"
    assert "接口文档" in said_there(world)[-1]


def test_their_other_follow_ups_and_a_list_to_choose_from_stay_private(world, namesakes):
    ask(world, "lead", "/follow 王五 周五前 裁撤方案初稿")

    for text, private in (("/unfollow 别的", "初稿"), ("/who 张三", "市场部")):
        assert private in heard(world, "lead", lambda text=text: world.say_in_group("lead", GROUP, f"@清海 {text}"))
    assert said_there(world) == ["李雷，我私信回复你。"] * 2
