"""What a draft must pass before a person sees it. Reasons go back to the model, so none quotes private text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from outreach.language.brief import Brief, Names, no_names
from outreach.language.claims import unfounded_names
from outreach.language.prompts import WRITING_RULES
from people.deadlines.dates import unfounded_times

LONGEST_CHINESE = 160
LONGEST_ENGLISH = 400
PRIVATE_RUN = 8
PROMPT_RUN = 24
HAN = r"[\u4e00-\u9fff]"

# Refused even when a title brought it in: cards must stay text.
LINK = (
    r"[a-z]://|www\.|mailto:|@|\b[0-9]{1,3}(?:\.[0-9]{1,3}){3}\b|[a-z0-9]\.[a-z]{2,}/"
    r"|[a-z0-9]\.(?:com|cn|net|org|io|co|cc|me|ai|app|dev|top|xyz|info|ly|example|test)(?![a-z])"
)
MARKUP = r"[<>{}`\\]|\*\S.*\*|__|~~|\]\(|&#?\w+;|^\s*(?:#+|[-*+]|[0-9]\.) "

# Refused unless the words are the brief's own, as in a task called "JSON export".
OFF_LIMITS = {
    "It shows reasoning, or is about the task of writing. Give only the message.": (
        r"json|\b[a-z]+_[a-z_]+\b|\b(?:kind|purpose|title|facts|history|reader|asks|unreached|text)[\"']?:"
        r"|提示词|系统提示|语言模型|作为(?:一个|一名)? ?(?:ai|人工智能)|字段|草稿|思考过程|(?:思考|分析|推理|输出):"
        r"|让我(?:先|来)?(?:想|思考|分析)|我(?:需要|应该|要|来|将)(?:先)?(?:写|生成|撰写|起草|输出|用.{0,8}语气)"
        r"|用户(?:要求|希望|想要|让我|提供)|(?:根据|按照)(?:简报|提示|指令|要求)|以下是|消息如下|收件人|读者"
        r"|(?:不|别)(?:再|去|用|要|该|应该)?打扰[他她]|(?:无需|不必|不用|不需要|暂不|决定不)(?:发送|发消息)"
        r"|(?:无法|不能)(?:生成|撰写|完成(?:这个|该|此)请求|协助)|^(?:好的|嗯|首先),"
        r"|\b(?:say|matter|fact|earlier|latest):"
        r"|\b(?:as an ai|language model|system prompt|the (?:user|reader|brief|prompt|recipient)|let me think"
        r"|(?:reasoning|thinking|thought|analysis|draft)(?=:)|no message|here(?:'s| is) (?:the|a|my) (?:message|draft)"
        r"|i(?: should| need to| will| must|'ll) (?:write|draft|compose|output|generate)"
        r"|i (?:can't|cannot) (?:help|assist|comply)"
        r"|(?:won't|not|don't) (?:disturb|bother|message) (?:him|her|them))\b"
    ),
    "It mentions trust, risk flags or a manager's notes.": (
        r"信任(?:度|等级|级别|程度|水平|评级)|可信度|风险(?:标记|标签)|(?:主管|经理|领导|上级|管理者)的?(?:备注|笔记|评语|评价)"
        r"|trust(?:worthiness| level| score| rating)|level of trust|risk flag|manager(?:'s|s'|s)? notes?"
    ),
}
NO_ANSWER = (
    r"[没未不无](?![用必需])\w{0,8}(?:回复|回应|答复|响应|回音|回信|反馈|理会|理睬)|[没未不]有?[回理]|没有?(?:消息|动静)|没有?(?:看|收|注意)到(?:我|消息|之前|上)|漏看|错过了"
    r"|(?:n't|not|never|no|without|yet to|failed to)(?: \w+){0,2} "
    r"(?:answer(?! is needed)|repl[yi]|respon[ds]|heard? (?:back|from)|(?:got|get|gotten) back)"
    r"|unanswered|unresponsive|ignor"
    r"|missed (?:my|the)|(?:n't|not)(?: have)? seen (?:my|the)"
)


def check_draft(text: str, brief: Brief, private: Sequence[str], names: Names = no_names) -> None:
    """Raises ValueError with every reason to refuse the draft."""
    questions = _beside_title(text, brief).count("?")
    reasons = list(faults(text, brief, private, names))
    if brief.asks and questions != 1:
        reasons.append("It must put exactly one question, with one question mark.")
    if not brief.asks and questions > _beside_title(brief.purpose, brief).count("?"):
        reasons.append("It must ask nothing.")
    if reasons:
        raise ValueError(" ".join(reasons))


def faults(text: str, brief: Brief, private: Sequence[str], names: Names) -> Iterator[str]:
    """All but how many questions it puts."""
    yield from _form(text, brief)
    yield from _content(_plain(text), brief, private)
    yield from _leaks(text, brief, private)
    if unfounded_names(text, [*brief.statements, *map(str, brief.reader.values())], names):
        yield "It has a name that the lines lack."


def _form(text: str, brief: Brief) -> Iterator[str]:
    longest = LONGEST_ENGLISH if brief.in_english else LONGEST_CHINESE
    if len(text) > longest:
        yield f"It is longer than {longest} characters."
    # A joiner is part of many emoji; the other invisible characters can hide or reorder text.
    if any(unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in "\n\u200d" for char in text):
        yield "It has invisible characters."
    text = _plain(text)
    if re.search(LINK, text):
        yield "It has a link or a mention."
    if re.search(MARKUP, text, re.MULTILINE):
        yield "It has markup."
    if not _in_their_language(text, brief):
        yield f"It is not a message in {'English' if brief.in_english else 'Chinese'}."


def _in_their_language(text: str, brief: Brief) -> bool:
    # Names and titles stay in whichever language they came in.
    given = _plain(" ".join([*brief.statements, *map(str, brief.reader.values()), "清海 Qinghai"]))
    chinese, words = re.findall(HAN, text), re.findall(r"[a-z]+", text)
    if re.search(r"[\u0400-\u06ff\u3040-\u30ff\uac00-\ud7af]", "".join(set(text) - set(given))):
        return False
    if brief.in_english:
        return len(words) >= 3 and all(run in given for run in re.findall(f"{HAN}+", text))
    foreign = [word for word in words if word not in given]
    return len(chinese) >= 4 and len(foreign) <= len(chinese) / 8


def _content(text: str, brief: Brief, private: Sequence[str]) -> Iterator[str]:
    statements = [_plain(statement) for statement in brief.statements]
    given = "\n".join(statements)
    for reason, pattern in OFF_LIMITS.items():
        if any(words not in given for words in re.findall(pattern, text, re.ASCII)):
            yield reason
    if invented := unfounded_times(text, statements):
        quotable = [words for words in invented if words not in _plain("\n".join(private))]
        yield "It has a date or time that the brief lacks" + (f": {', '.join(quotable[:3])}." if quotable else ".")
    said_anyway = re.findall(NO_ANSWER, _plain("\n".join(brief.news)))
    is_untrue = brief.unreached or brief.has_replied
    if is_untrue and set(re.findall(NO_ANSWER, _beside_title(text, brief))).difference(said_anyway):
        yield "Do not say that anyone missed a message, or did not answer."


def _beside_title(text: str, brief: Brief) -> str:
    return _plain(text).replace(_plain(brief.title), "", 1)


def _leaks(text: str, brief: Brief, private: Sequence[str]) -> Iterator[str]:
    if (runs([text], PROMPT_RUN) - runs(brief.statements, PROMPT_RUN)) & runs([WRITING_RULES], PROMPT_RUN):
        yield "It repeats the instructions."
    about_reader = [brief.reader.get(name, "") for name in ("name", "title", "department")]
    own = runs([text], PRIVATE_RUN) - runs([*brief.statements, *about_reader], PRIVATE_RUN)
    # Hints on tone are about the reader, not for them. In English, eight letters is one everyday word.
    hints = runs((brief.reader.get(name, "") for name in ("communication_style", "tone_hint")), PRIVATE_RUN)
    if own & runs(private, PRIVATE_RUN) or any(not run.isascii() for run in own & hints):
        yield "It repeats words that the reader may not see. Keep closer to the wording of purpose."


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("\u200d", "")


def runs(texts: Iterable[str], length: int) -> set[str]:
    """Runs of letters and digits, so that changing punctuation, spacing or case hides nothing."""
    letters = ("".join(filter(str.isalnum, _plain(text))) for text in texts)
    return {each[start : start + length] for each in letters for start in range(len(each) - length + 1)}
