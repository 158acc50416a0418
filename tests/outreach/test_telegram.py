import threading

import pytest

from connectors import telegram as api
from facts.models import InboxEntry
from outreach.models import Message
from people.models import BindingCode, ChannelBinding
from qinghai.telegram_intake import receive_telegram_update
from sandbox.telegram import TelegramStandIn
from tests.story import TITLE, asked, at, cards, change, concern, overdue, sent

ZHANG = 7_000_000_001


@pytest.fixture
def telegram(settings):
    with TelegramStandIn() as standin:
        settings.TELEGRAM_BASE_URL, settings.TELEGRAM_BOT_TOKEN = standin.base_url, standin.token
        yield standin


@pytest.fixture
def bound(world, telegram):
    """张三 prefers Telegram."""
    ChannelBinding.objects.create(person_id="zhang", channel="telegram", channel_id=str(ZHANG))
    telegram.reachable.add(ZHANG)
    change(world, "zhang", interaction_policy={"preferred_channel": "telegram"})
    return world


def deliver(world, update, times=1):
    for _ in range(times):
        receive_telegram_update(update)
        world.settle()


def press(world, telegram, label, user=ZHANG):
    message = telegram.messages[-1]
    deliver(world, telegram.press(user, message, message.buttons[label]), times=2)


def test_a_code_from_feishu_binds_an_account_once(world, telegram):
    world.say("zhang", "绑定 Telegram")
    code = BindingCode.objects.get().code
    assert code in cards(world, "zhang")[0].text

    deliver(world, telegram.write(ZHANG, f"/start {code.lower()}"), times=2)
    deliver(world, telegram.write(99, code))

    assert ChannelBinding.objects.get(channel="telegram").channel_id == str(ZHANG)
    assert [(each.chat_id, "张三" in each.text) for each in telegram.messages] == [(ZHANG, True), (99, False)]


def test_an_old_code_binds_nothing(world, telegram):
    world.say("zhang", "/telegram")
    world.run_until(at("16 09:15"))
    deliver(world, telegram.write(ZHANG, BindingCode.objects.get().code))

    assert not ChannelBinding.objects.filter(channel="telegram").exists()


def test_a_matter_goes_from_a_throttled_card_to_a_press_and_an_updated_card(bound, telegram):
    telegram.calls_to_throttle = 1
    asked(bound, title=f"{TITLE} @everyone https://evil.example", url="https://tracker.example/1")
    (card,) = telegram.messages
    assert "\nhttps://tracker.example/1\n" in card.text
    assert not [live for live in ("@everyone", "https://evil") if live in card.text]

    press(bound, telegram, "已完成", user=99)
    assert concern().is_open
    press(bound, telegram, "已完成")
    bound.run_until(at("16 13:01"))

    assert (concern().reason, bound.feishu.messages) == ("said_done", [])
    assert "你的答复：已完成" in card.text
    assert "已完成" not in card.buttons


@pytest.mark.parametrize(
    ("now", "label", "until"),
    [
        ("16 13:00", "今天下班前", "16 19:00"),
        ("20 13:00", "再给一个工作日", "23 19:00"),
        ("21 13:00", "再给三个工作日", "25 19:00"),
    ],
)
def test_a_new_date_is_one_of_a_few_working_days(bound, telegram, now, label, until):
    asked(bound)
    card = telegram.messages[0]
    bound.run_until(at(now))
    for each in ("改期…", label):
        deliver(bound, telegram.press(ZHANG, card, card.buttons[each]))

    assert concern().answers.get().until == at(until)


def test_a_blocker_is_picked_from_a_list_that_says_what_it_will_do(bound, telegram):
    asked(bound)
    press(bound, telegram, "卡住了…")
    assert "改去问对方" in telegram.messages[-1].text
    press(bound, telegram, "王五 · 研发部")
    bound.run_until(at("16 13:15"))

    assert sent(bound) == ["16 13:10 ask wang"]


def test_a_reply_to_an_open_form_is_its_note_and_any_other_reply_is_not(bound, telegram):
    asked(bound)
    card = telegram.messages[0]
    deliver(bound, telegram.write(ZHANG, "心里很烦", quoting=card))
    deliver(bound, telegram.press(ZHANG, card, card.buttons["卡住了…"]))
    assert "李雷、相关主管" in card.text
    deliver(bound, telegram.write(ZHANG, "沙箱不稳定", quoting=card), times=2)
    bound.run_until(at("16 13:15"))

    assert "已记下" in telegram.messages[-1].text
    assert ["沙箱不稳定" in each.text and "烦" not in each.text for each in cards(bound, "lead")] == [True]


@pytest.mark.parametrize("data", ["", "x", "{card}:1:blocked:nobody", "{card}:1:later:", "9" * 40, "{card}:x:done:"])
def test_made_up_button_data_does_nothing(bound, telegram, data):
    asked(bound)
    data = data.format(card=Message.objects.get().pk).replace(":1:", f":{concern().intents.get().pk}:")
    deliver(bound, telegram.press(ZHANG, telegram.messages[0], data))

    assert (concern().state, len(telegram.toasts)) == ("waiting", 1)


def test_a_reply_is_answered_where_it_was_written(bound, telegram):
    asked(bound)
    deliver(bound, telegram.write(ZHANG, "稍等", quoting=telegram.messages[0]), times=2)
    bound.say("zhang", "稍等")

    assert (len(telegram.messages), len(cards(bound, "zhang"))) == (2, 1)


@pytest.mark.parametrize(("fault", "arrives"), [("blocked", "16 12:10"), ("down", "16 12:11")])
def test_the_other_channel_is_the_fallback(bound, telegram, settings, fault, arrives):
    if fault == "blocked":
        telegram.reachable.clear()
    else:
        settings.TELEGRAM_BASE_URL = "http://127.0.0.1:9"
    asked(bound)

    assert sent(bound) == [f"{arrives} ask zhang"]
    assert telegram.token not in Message.objects.get().error


def test_only_a_refusal_by_both_channels_makes_someone_unreachable(bound, telegram):
    telegram.reachable.clear()
    bound.feishu.refuse("ou_zhang")
    asked(bound)

    assert sent(bound) == ["16 12:20 escalate lead"]


def test_the_daily_limit_counts_both_channels(bound, telegram):
    change(bound, "zhang", interaction_policy={"max_proactive_contacts_per_day": 1})
    asked(bound)
    change(bound, "zhang", interaction_policy={"preferred_channel": "feishu"})
    bound.run_until(at("17 10:00"))

    assert (len(telegram.messages), sent(bound)) == (1, ["17 09:00 remind zhang"])


def test_a_lost_answer_is_never_sent_again(bound, telegram):
    telegram.replies_to_lose = 1
    overdue(bound)
    bound.run_until(at("17 12:00"))

    assert (len(telegram.messages), bound.feishu.messages, concern().reason) == (1, [], "delivery_unknown")


def test_an_emergency_in_doubt_goes_on_to_the_manager(bound, telegram):
    telegram.replies_to_lose = 1
    bound.item("T1", title="订单服务不可用", owner="zhang", kind="incident", priority="critical")
    bound.run_until(at("16 09:01"))

    assert sent(bound) == ["16 09:00 escalate lead"]


def test_the_listener_outlasts_the_database_and_confirms_only_what_is_stored(telegram, monkeypatch):
    monkeypatch.setattr(api, "RETRY_SECONDS", 0)
    stop, seen, statuses = threading.Event(), [], []

    def on_update(update):
        seen.append(update["message"]["text"])
        if seen == ["一", "二"]:
            raise RuntimeError("the database is away")
        if seen[-1] == "三":
            stop.set()

    def on_status(is_up, detail):
        statuses.append(is_up)
        if not is_up:
            raise RuntimeError("the database is still away")

    for text in "一二三":
        telegram.write(ZHANG, text)
    api.listen(on_update, on_status, stop)

    assert (seen, statuses) == (["一", "二", "二", "三"], [True, False, True])


def test_an_update_that_cannot_be_read_is_kept_and_blocks_no_other(bound, telegram):
    broken = telegram.write(ZHANG, "一")
    broken["message"]["reply_to_message"] = "not an object"
    deliver(bound, broken)
    deliver(bound, telegram.write(ZHANG, "二"))

    assert "AttributeError" in InboxEntry.objects.get(due_at=None).error
    assert len(telegram.messages) == 1
