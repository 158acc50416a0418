import pytest

from people.models import Person
from skills.models.notices import Receipt
from tests.skills.chatting import CANCEL, allow, ask, heard, tap
from tests.story import at, cards, change


@pytest.fixture(autouse=True)
def _managers_may_use_skills(world):
    for person in ("head", "lead"):
        allow(world, person)


def test_a_team_is_notified_after_one_card_and_its_sender_hears_who_has_not_confirmed(world):
    change(world, "chen", leave=[(at("16 00:00"), at("17 00:00"))])
    world.feishu.refuse("ou_wang")

    card = ask(world, "head", "通知全组：周五前交 OKR")
    assert all(each in card for each in ("4 人", "张三", "李雷", "王五", "陈静", "周五前交 OKR"))
    assert cards(world, "zhang") == []
    assert "13:00" in tap(world, "head")

    assert "吴敏（研发部）" in cards(world, "zhang")[0].text
    for _ in range(2):
        assert "吴敏" in world.tap("zhang", "收到")
    assert "✔" in cards(world, "zhang")[0].current_text
    assert heard(world, "head", lambda: world.run_until(at("16 13:00"))).splitlines() == [
        "“周五前交 OKR”：4 人中有 1 人已确认。",
        "还没确认：李雷",
        "没能送达：王五",
        "还在等待送达：陈静",
    ]
    assert "吴敏" in ask(world, "lead", "收到，谢谢")
    world.run_until(at("17 09:00"))
    assert ask(world, "head", "谁还没确认").splitlines()[1:] == ["没能送达：王五", "还没确认：陈静"]
    assert len(cards(world, "zhang")) == 1


def test_a_word_confirms_only_the_notice_that_it_follows_or_quotes(world):
    ask(world, "lead", "/notify 张三 明天停电")
    tap(world, "lead")
    ask(world, "zhang", "/todo")

    ask(world, "zhang", "好的")
    assert Receipt.objects.get().confirmed_at is None
    type(world).say(world, "zhang", "好的", quoting=cards(world, "zhang")[0].message_id)
    assert Receipt.objects.get().confirmed_at


def test_whom_one_may_notify_and_whose_list_one_may_read(world):
    for team, cause in [("市场部", "自己的部门"), ("财务部", "不是部门"), ("张三、老王", "老王")]:
        assert cause in ask(world, "lead", f"/notify {team} 开会")
    assert "4 人" in ask(world, "lead", "/notify 研发部 开会")
    tap(world, "lead", CANCEL)
    assert not Receipt.objects.exists()

    ask(world, "lead", "/notify 张三、赵六 开会")
    tap(world, "lead")

    assert [each.person_id for each in Receipt.objects.all()] == ["zhang", "zhao"]
    assert "没有替你发过" in ask(world, "head", f"/unconfirmed {Receipt.objects.first().run_id}")


def test_a_team_that_changed_since_the_card_is_not_notified(world):
    ask(world, "lead", "/notify 我的团队 开会")
    Person.objects.filter(pk="zhao").update(report_to="lead")

    assert "没有执行" in tap(world, "lead")
    assert not Receipt.objects.exists()


def test_notices_have_a_limit_of_their_own(world):
    world.policy(daily_relay_limit=1)
    for number in range(5):
        ask(world, "lead", f"/notify 我的团队 第{number}条")
        tap(world, "lead")

    assert "已经用完" in ask(world, "lead", "/notify 我的团队 又一条")
    assert "转告" in ask(world, "lead", "/send 赵六 你好")


def test_a_large_team_gets_its_cards_a_few_at_a_time(world):
    allow(world, "boss")
    ask(world, "boss", "/notify 大家 周五放假")
    tap(world, "boss")

    assert Receipt.objects.filter(message__status="sent").count() == 5
    world.run_until(at("16 09:01"))
    assert Receipt.objects.filter(message__status="sent").count() == 7
