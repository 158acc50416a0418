import re
from dataclasses import replace

import pytest
from django.utils import translation

from connectors.llm import BadAnswer, Moderated
from outreach.language.guard import NO_ANSWER, check_draft
from outreach.language.prompts import WRITING_RULES
from outreach.language.writing import Brief, Draft, write
from outreach.wording.plain import NEWS, SENTENCES
from sandbox.model import in_turn, moderated, with_reasoning

BRIEF = Brief(
    kind="ask",
    purpose="「登录页改版」过了截止时间，现在进展如何？",
    title="登录页改版",
    facts=["截止时间是3月16日（周一）19:00，已过2天。"],
    history=["3月17日 11:10 询问过。"],
    reader={"name": "张三", "org_level": "employee", "language": "zh-hans", "tone_hint": "自尊心比较强不要催得太紧"},
    asks=True,
)
ENGLISH = replace(
    BRIEF,
    purpose="This is overdue. How is it going?",
    facts=["It was due on Monday 16 March at 19:00."],
    history=[],
    reader={"name": "Kevin", "language": "en"},
)
PRIVATE = ["最近家里有事，实在顾不上，下周三再说", "He keeps missing sprint reviews"]
GOOD = "张三，登录页改版过了约定的时间，现在进展怎么样？"


@pytest.mark.parametrize("title", ["登录页改版", "支付回调测试", "Payment callback testing"])
def test_a_title_that_gives_no_ground_is_not_delicate_whatever_the_model_says(model, title):
    model.script = in_turn({"text": "现在进展怎么样？", "moves_people_or_budget": True, "sensitive_kind": "salary"})

    assert write(replace(BRIEF, title=title), private=[]) == Draft("现在进展怎么样？")


def test_the_model_gets_the_brief_and_nothing_private(model):
    model.script = in_turn(
        with_reasoning({"text": f" {GOOD}\n", "moves_people_or_budget": True, "sensitive_kind": "salary"})
    )

    delicate = replace(BRIEF, background=["需要追加预算来发项目奖金。"])

    assert write(delicate, private=PRIVATE) == Draft(GOOD, needs_approval=True, sensitive_kind="pay")

    [request] = model.requests
    assert all(line in request.user for line in BRIEF.statements)
    assert "家里有事" not in request.system


def test_a_refusal_does_not_show_the_model_what_is_private(model):
    model.script = in_turn({"text": "听说你家里有事实在顾不上，下周三可以吗？"}, {"text": GOOD})

    assert write(BRIEF, private=PRIVATE).text == GOOD

    second = str(model.requests[1].body)
    assert "refused" in second
    assert "家里" not in second
    assert "下周三" not in second


@pytest.mark.parametrize("field", ["system", "user"])
def test_a_model_that_echoes_its_prompt_writes_nothing(model, field):
    model.script = lambda request: {"text": getattr(request, field)[:150] + "？"}
    with pytest.raises(BadAnswer):
        write(BRIEF, private=[])


def test_after_moderation_it_tries_without_the_title(model):
    model.script = lambda request: moderated() if BRIEF.title in request.user else {"text": "这件事进展如何？"}
    assert write(BRIEF, private=[]).text == "这件事进展如何？"


def test_moderation_of_the_untitled_brief_is_final(model):
    model.script = in_turn(moderated())
    with pytest.raises(Moderated):
        write(BRIEF, private=[])
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("brief", "text"),
    [
        (BRIEF, GOOD),
        (BRIEF, BRIEF.purpose),
        (BRIEF, "下午好，登录页改版原定三月十六号晚上7点完成，已经两天了，还顺利吗？"),
        (BRIEF, "周一到期的改版还差一点也没关系，我想了解一下细节后再同步，有什么 bug 需要帮忙吗？🙂"),
        (BRIEF, "不好意思打扰一下，3月17日问过你，用户那边的登录页现在怎么样了？"),
        (replace(BRIEF, title="JSON 导出 user_id 为空？"), "「JSON 导出 user_id 为空？」到期了，现在进展如何？"),
        (replace(BRIEF, title="家里有事实在顾不上"), "「家里有事实在顾不上」到期了，进展如何？"),
        (replace(BRIEF, asks=False, unreached=True), "我没能联系上张三，这件事请你留意，不用回复。"),
        (ENGLISH, "Hi Kevin, 登录页改版 was due on March 16th at 7pm. May I ask how it is going?"),
    ],
)
def test_the_guard_lets_ordinary_messages_through(brief, text):
    check_draft(text, brief, PRIVATE)


INVENTED = "昨天 明天 今晚 周五 下周一 3月18日 三月二十号 20号 3/18 15:00 下午三点 早上7点 3天 月底 2025年"
REFUSED = {
    "task of writing": [
        "我不打扰他了",
        "让我想想该怎么问。进展如何？",
        "好的，以下是消息：进展如何？",
        "用户希望我询问进展，进展如何？",
        "按照org_level来说，进展如何？",
        "我会输出JSON，进展如何？",
    ],
    "link or a mention": ["详情见 https://a.example 好吗？", "看下evil.com好吗？", "＠所有人 进展如何？"],
    "markup": [
        "<at id=all></at>进展如何？",
        "**登录页**进展如何？",
        "[点这里](x)好吗？",
        "<think>嗯</think>进展如何？",
    ],
    "invisible": ["进展\u202e如何了？"],
    "date or time": [f"{words}的事进展如何？" for words in INVENTED.split()],
    "trust": ["你的信任等级不高，进展如何？", "主管的备注里提过你，进展如何？"],
    "may not see": ["你说家里有事、实在 顾不上，进展如何？", "知道你自尊心比较强不要催，进展如何？"],
    "not a message in Chinese": ["", "？？？", "How is the login page going?", "進捗はいかがですか、教えて下さい？"],
    "exactly one question": ["请同步一下进展。", "做完了吗？什么时候好？"],
    "longer than 160": ["进展" * 80 + "？"],
}
REFUSED_IN_ENGLISH = {
    "task of writing": ["I won't disturb him.", "The user wants me to ask. How is it going?"],
    "date or time": [f"It was due {words}. Any news?" for words in ("yesterday", "Friday", "17 March", "at 7am")],
    "may not see": ["You keep MISSING sprint reviews. Any news?"],
    "not a message in English": [GOOD],
    "instructions": [WRITING_RULES[:100]],
    "longer than 400": ["How is it going " * 30],
}


@pytest.mark.parametrize(
    ("brief", "reason", "text"),
    [
        (brief, reason, text)
        for brief, refused in ((BRIEF, REFUSED), (ENGLISH, REFUSED_IN_ENGLISH))
        for reason, texts in refused.items()
        for text in texts
    ],
)
def test_the_guard_refuses(brief, reason, text):
    with pytest.raises(ValueError, match=reason):
        check_draft(text, brief, PRIVATE)


def test_a_title_cannot_bring_a_link_in():
    with pytest.raises(ValueError, match="link"):
        check_draft("www.prize.example 进展如何了？", replace(BRIEF, title="www.prize.example"), [])


def test_a_message_that_needs_no_answer_asks_nothing():
    with pytest.raises(ValueError, match="ask nothing"):
        check_draft(GOOD, replace(BRIEF, purpose="知会你一声。", asks=False), [])


@pytest.mark.parametrize(
    ("brief", "text"),
    [
        (BRIEF, "张三没有回复，你来跟进吗？"),
        (BRIEF, "一直未收到张三的回复，你来跟进吗？"),
        (BRIEF, "张三迟迟不回消息，你来跟进吗？"),
        (ENGLISH, "Kevin hasn’t replied. Will you take it?"),
        (ENGLISH, "There was no response from Kevin. Will you take it?"),
    ],
)
def test_someone_who_was_not_reached_is_never_said_to_be_silent(brief, text):
    check_draft(text, brief, [])
    with pytest.raises(ValueError, match="did not answer"):
        check_draft(text, replace(brief, unreached=True), [])


@pytest.mark.parametrize("language", ["zh-hans", "en"])
def test_no_plain_statement_says_that_someone_did_not_answer(language):
    with translation.override(language):
        said = [str(each).lower() for each in (*SENTENCES.values(), *NEWS.values())]

    assert [each for each in said if re.search(NO_ANSWER, each)] == []
