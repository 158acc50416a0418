import json

from people.models import ChannelBinding, Person
from tests.story import TITLE, asked, at, cards, change, concern, escalated, overdue, sent

HOSTILE = "<at id=all></at> [点我](https://evil.example) **加粗** </font>"


def test_only_a_persons_first_card_introduces_qinghai(world):
    overdue(world)
    world.run_until(at("16 17:00"))

    first, second = cards(world, "zhang")
    assert all(words in first.text for words in ("我能看到", "你会先看到", "HR 可以查看", "直接告诉周建国"))
    assert "我是清海" not in second.text


def test_a_title_stays_text_in_cards_and_messages(world):
    asked(world, title=HOSTILE, url="https://tracker.example/a_(b)?c=<d>")
    world.press("zhang", None, "why")

    card, explanation = cards(world, "zhang")
    heading = card.content["body"]["elements"][2]["content"].splitlines()[0]
    assert heading.endswith("[查看](https://tracker.example/a_%28b%29?c=%3Cd%3E)")
    for raw in (heading, explanation.content["text"]):
        assert not [markup for markup in ("<at", "](https://evil", "**加粗", "</font") if markup in raw]


def test_a_name_stays_text(world):
    change(world, "zhang", name="<at id=all></at>", interaction_policy={"allow_proactive_ping": False})
    asked(world)

    markdown = [each for each in cards(world, "lead")[0].content["body"]["elements"] if each["tag"] == "markdown"]
    assert "<at" not in json.dumps(markdown)


def test_a_matter_shows_three_answers_a_menu_and_a_note_that_names_its_readers(world):
    asked(world)

    (card,) = cards(world, "zhang")
    assert [each["text"]["content"] for each in world.feishu.controls(card.content)][:4] == [
        "已完成",
        "改期…",
        "卡住了…",
        "更多…",
    ]
    assert "李雷、相关主管、HR" in card.text
    assert card.content["config"]["summary"] == {"content": TITLE}


def test_a_note_survives_opening_a_form_and_a_refusal(world):
    asked(world)
    (card,) = cards(world, "zhang")
    world.use("zhang", card, world.feishu.controls(card.content)[1], note="等证书")
    assert "未来一年内" in world.use("zhang", card, world.feishu.controls(card.current_content)[0])
    world.run_until(at("16 13:05"))
    world.use("zhang", card, world.feishu.controls(card.current_content)[0], time=at("18 10:00"))

    assert concern().answers.get().words == "等证书"


def test_namesakes_are_told_apart_in_the_list_and_on_cards(world):
    change(world, "zhao", name="张三")
    escalated(world)
    (card,) = cards(world, "lead")
    assert "负责人：张三 (研发部)" in card.text

    world.press("lead", "T1", "hand_to")
    assert all(
        name in json.dumps(card.current_content, ensure_ascii=False) for name in ("张三 · 研发部", "张三 · 市场部")
    )


def test_in_a_large_company_a_crowded_card_still_reaches_a_colleague_who_is_not_listed(world):
    people = Person.objects.bulk_create(Person(display_name=f"同事{number}") for number in range(300))
    ChannelBinding.objects.bulk_create(ChannelBinding(person=each, channel_id=f"ou_{each.pk:0>32}") for each in people)
    for number in range(10):
        overdue(world, f"T{number}")
    world.run_until(at("16 13:00"))

    (card,) = cards(world, "zhang")
    assert card.content["config"]["summary"]["content"].endswith("另有 9 件事")
    world.press("zhang", "T1", "blocked", by=people[99].pk)
    assert concern().turns.last().person.display_name == "同事99"


def test_matters_too_long_for_one_card_go_on_the_next(world):
    change(world, "zhang", interaction_policy={"allow_proactive_ping": False})
    for number in range(10):
        overdue(world, f"T{number}", title="<" * 500, url="https://tracker.example/" + "长" * 400)
    world.run_until(at("16 13:00"))

    assert all(len(sent(world, f"T{number}")) == 1 for number in range(10))
    assert [card.msg_type for card in cards(world, "lead")] == ["interactive"] * 3
