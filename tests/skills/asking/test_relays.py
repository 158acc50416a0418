import pytest

from tests.skills.chatting import agent, ask, heard, passing_on, relayed, shortcut, tap
from tests.story import cards
from tests.waiting import wait


def test_a_message_says_who_it_is_from_and_stays_text(world):
    ask(world, "lead", '/send 王五 <at user_id="all">大家</at> it\'s 3点')

    (message,) = cards(world, "wang")
    assert message.text.startswith("李雷（研发部）请我转告你")
    assert "<at " not in message.content["text"]


def test_one_that_is_held_for_leave_goes_when_the_leave_is_cancelled(world):
    ask(world, "wang", "/leave 今天到周五")
    ask(world, "lead", "/send 王五 回来找我")
    wait(world, hours=1)
    assert relayed(world) == []

    ask(world, "wang", "/unleave")

    assert relayed(world) == [("wang", "回来找我")]


def test_it_waits_for_the_recipients_working_hours_and_the_sender_is_told(world):
    wait(world, hours=14)

    assert "3月17日" in ask(world, "lead", "/send 王五 明早开会")
    wait(world, hours=9, minutes=59)
    assert relayed(world) == []
    wait(world, minutes=1)
    assert relayed(world) == [("wang", "明早开会")]


@pytest.mark.parametrize("stop", ["/stop", "别发了", "算了，不用发了", "停一下"])
def test_one_that_is_waiting_can_be_taken_back(world, stop):
    wait(world, hours=14)
    ask(world, "lead", "/send 王五 你明天不用来了")

    assert "撤回" in ask(world, "lead", stop)
    wait(world, days=1)
    assert relayed(world) == []


def test_a_sender_has_a_daily_limit(world):
    world.policy(daily_relay_limit=2)

    answers = [ask(world, "lead", f"/send 王五 第{number}条") for number in range(3)]
    wait(world, days=1)
    ask(world, "lead", "/send 王五 新的一天")

    assert "已经用完" in answers[2]
    assert [text for _to, text in relayed(world)] == ["第0条", "第1条", "新的一天"]


def test_the_sender_hears_when_it_could_not_be_delivered(world):
    world.feishu.refuse("ou_wang", 230013)

    assert "没能送达王五" in ask(world, "lead", "/send 王五 开会")


@pytest.mark.parametrize(
    ("said", "query", "text"),
    [
        ("告诉老王今天加班", "老王", "今天加班"),
        ("告诉我组里那个新人：今天加班", "王五", "今天加班"),
        ("告诉王五今天加班", "王五", "请你今天留下来加班"),
        ("告诉王五今天不用加班", "王五", "加班"),
        ("告诉王五今天加班取消了", "王五", "今天加班"),
        ("告诉王五：如果下暴雨，明天不用来了", "王五", "明天不用来了"),
        ("告诉陈静王五的方案不行", "王五", "的方案不行"),
    ],
)
def test_a_guess_at_the_person_or_the_words_is_confirmed_first(world, model, said, query, text):
    model.script = passing_on(query, text)

    card = ask(world, "lead", said)

    assert "王五（研发部）" in card
    assert f"要带的话: {text}" in card
    assert relayed(world) == []
    tap(world, "lead")
    assert relayed(world) == [("wang", text)]


def test_a_model_that_repeats_itself_sends_once(world, model):
    send = shortcut("send_im_message", contact_id="wang", text="今天加班")
    model.script = agent(shortcut("search_contacts", query="王五"), send, send, "发了")

    ask(world, "lead", "告诉王五今天加班")

    assert relayed(world) == [("wang", "今天加班")]


@pytest.mark.parametrize("said", ["告诉王五：今天加班", "帮我给王五发个消息说，今天加班", "转告 王五 今天加班"])
def test_plain_sentences_need_no_model(world, said):
    ask(world, "lead", said)

    assert relayed(world) == [("wang", "今天加班")]


@pytest.mark.parametrize(
    "said",
    [
        "告诉王五之前先问我",
        "告诉王五的经理今天加班",
        "告诉王五了吗",
        "告诉@王五 的经理，他迟到了",
        "告诉王五 和 赵六 下午开会",
        "通知王五，赵六，陈静下午开会",
        "告诉王五：今天加班。另外告诉赵六：你来接手",
        "给王五发消息，他没回",
    ],
)
def test_but_with_no_model_an_unmarked_message_is_never_just_sent(world, said):
    ask(world, "lead", said)

    assert relayed(world) == []


def test_an_answer_to_a_relay_lands_on_no_matter(world):
    ask(world, "lead", "/send 王五 做完了吗")
    quoting = cards(world, "wang")[-1].message_id

    assert "原样转告李雷吗" in heard(world, "wang", lambda: world.say("wang", "做完了", quoting=quoting))
