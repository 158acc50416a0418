"""What a typed reply means. The model can only choose among the answers that the buttons offer."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from pydantic import BaseModel

from connectors.llm import ask
from outreach.language.prompts import READING

LONGEST_REPLY = 2000
LONGEST_OTHER_QUESTION = 200
EVERY_OR_OTHER = r"都|全部|(?<![安完健齐])全|俩|两[个件项]|另[一外]|其[他它余]|剩下|\b(?:both|all|others?|rest)\b"
# Words that change the meaning of a deadline, and how such a deadline starts.
BELONGS_BEFORE = (
    (r"(?<![一等])下个?", r"[下周星礼月个]"),
    (r"大", r"后天"),
    (r"[这过]", r"两"),
    (r"next ", r"[A-Za-z]"),
    (r"[0-9一二两三四五十月午]|[明今][早晚]|[早晚]上", r"[0-9一二两三四五六七八九十]"),
    (r"[明后]天|[周期拜][一二三四五六日天]|[0-9][号日]", r"[上中下]午|[早晚]上|下班|[0-9一二两三四五六七八九十]+[点:]"),
)


@dataclass(frozen=True)
class Question:
    title: str
    asked_as: str
    answers: Sequence[str]
    quoted: bool = False


@dataclass(frozen=True)
class Understood:
    question: int
    meaning: str
    when: str = ""
    colleague: str = ""
    needs_approval: bool = False


@dataclass(frozen=True)
class Reading:
    """No answers means unclear. `sensitive` lists the questions that a pay or dismissal topic concerns: None when
    there is no such topic, empty when it is unclear which."""

    answers: list[Understood]
    sensitive: list[int] | None = None
    asks_back: bool = False
    sensitive_kind: str = ""
    is_request: bool = False


class Answer(BaseModel):
    question: int
    meaning: str
    when: str | None = ""
    colleague: str | None = ""
    needs_approval: bool = False


class Interpretation(BaseModel):
    answers: list[Answer]
    sensitive_kind: Literal["", "pay", "dismissal"] | None = ""
    sensitive: list[int] | None = None
    asks_back: bool = False
    is_request: bool = False


def read_reply(text: str, questions: Sequence[Question], *, follows: str = "", seconds: float | None = None) -> Reading:
    """`follows` is something else of ours that the text may be answering."""
    shown = text[:LONGEST_REPLY]
    listed = [{"question": index, **asdict(question)} for index, question in enumerate(questions)]
    other = {"other_question": follows[-LONGEST_OTHER_QUESTION:]} if follows else {}
    user = json.dumps({"questions": listed, **other, "reply": shown}, ensure_ascii=False, default=list)
    found = ask(
        "read_reply", READING, user, Interpretation, check=lambda found: _check(found, text, questions), seconds=seconds
    )
    # The kind decides, because models write an empty list for "none", and that must not reach the boss.
    sensitive = sorted(set(found.sensitive or ())) if found.sensitive_kind else None
    answers = [
        Understood(answer.question, answer.meaning, answer.when or "", answer.colleague or "", answer.needs_approval)
        for answer in found.answers
        if _says_which(text, answer, questions)
    ]
    # The part that the model did not see could take back what the rest says.
    return Reading(
        answers if shown == text else [], sensitive, found.asks_back, found.sensitive_kind or "", found.is_request
    )


def _check(found: Interpretation, text: str, questions: Sequence[Question]) -> None:
    answered = [answer.question for answer in found.answers]
    if not all(0 <= index < len(questions) for index in [*answered, *(found.sensitive or ())]):
        raise ValueError("Use only the question numbers that are listed.")
    if len(set(answered)) < len(answered):
        raise ValueError("Give at most one answer for each question.")
    if found.sensitive and not found.sensitive_kind:
        raise ValueError("sensitive lists questions, but sensitive_kind is empty.")
    for answer in found.answers:
        allowed = questions[answer.question].answers
        if answer.meaning not in allowed:
            raise ValueError(f"Question {answer.question} takes only {', '.join(allowed)}; else leave it out.")
        if (answer.when or "") not in text or (answer.colleague or "") not in text:
            raise ValueError("when and colleague must be copied exactly from the reply, or be empty.")
        if answer.when and _is_clipped(answer.when, text):
            raise ValueError("when is only part of the deadline in the reply. Copy all of it.")


def is_whole_deadline(when: str, text: str) -> bool:
    return bool(when) and when in text and not _is_clipped(when, text)


def _is_clipped(when: str, text: str) -> bool:
    """周三 out of 下周三, or 3点 out of 明天3点, is verbatim and still names the wrong time."""
    places = [(text[: match.start()].lower(), text[match.end() :]) for match in re.finditer(re.escape(when), text)]
    return all(
        any(re.match(start, when) and re.search(f"(?:{lead})$", before) for lead, start in BELONGS_BEFORE)
        or (when[-1] in "0123456789点" and re.match("[0-9半]", after))
        for before, after in places
    )


def _says_which(text: str, answer: Answer, questions: Sequence[Question]) -> bool:
    """Whether anything but the model's guess ties the answer to its question."""
    question = questions[answer.question]
    others = [other for index, other in enumerate(questions) if index != answer.question]
    if question.quoted:
        others = [other for other in others if other.quoted]
    if not others or re.search(EVERY_OR_OTHER, text, re.IGNORECASE):
        return True
    if answer.meaning in ("approve", "reject") and not any(
        other.quoted or answer.meaning in other.answers for other in others
    ):
        return True
    return bool(_terms(text) & _terms(question.title).difference(*(_terms(other.title) for other in others)))


def names_one_of(text: str, titles: Sequence[str]) -> bool:
    return any(_terms(text) & _terms(title) for title in titles)


def _terms(text: str) -> set[str]:
    """Latin words, numbers, and each pair of neighbouring Chinese characters."""
    return {*re.findall(r"[a-z]{2,}|[0-9]+", text.lower()), *re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)}
