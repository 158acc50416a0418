"""What a typed reply means, and what to say back. The model can choose only among the buttons' answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from pydantic import BaseModel, Field, create_model

from connectors.llm import BadAnswer, ask
from outreach.language import grounds, prompts, reply_guard
from outreach.language.brief import Names, no_names

LONGEST_REPLY = 2000
LONGEST_OTHER_QUESTION = 200
# Not an answer, but something that we offer to put to their manager.
NEEDS_CHOICE = "needs_choice"
COMPLETE_AS_THEY_ARE = ("done", "not_mine", "not_a_promise", "take", "dismiss", "approve", "reject")
PARTS = ("progress", "cause", "help", "note")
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
    # What the work is about, where it stands, and what was asked and answered so far.
    background: Sequence[str] = ()


@dataclass(frozen=True)
class Understood:
    question: int
    meaning: str
    when: str = ""
    colleague: str = ""
    needs_approval: bool = False
    progress: str = ""
    cause: str = ""
    help: str = ""
    note: str = ""


@dataclass(frozen=True)
class Reading:
    """No answers means unclear. `sensitive` lists the questions that a pay or dismissal topic concerns: None when
    there is no such topic, empty when it is unclear which."""

    answers: list[Understood]
    sensitive: list[int] | None = None
    asks_back: bool = False
    sensitive_kind: str = ""
    is_request: bool = False
    # Z5: all of it was read, and nothing in it is private.
    is_cleared: bool = False
    focus: str = ""
    preference: str = ""
    response: str = ""


@dataclass(frozen=True)
class Speaker:
    language: str = "zh-hans"
    # What we last said back to them, if they may be going on from there.
    last_response: str = ""
    may_be_asked: bool = True


class Answer(BaseModel):
    question: int
    meaning: str
    when: str | None = ""
    colleague: str | None = ""
    progress: str | None = ""
    cause: str | None = ""
    help: str | None = ""
    note: str | None = ""
    needs_approval: bool = False


class Interpretation(BaseModel):
    answers: list[Answer]
    sensitive_kind: prompts.SensitiveKind = ""
    sensitive: list[int] | None = None
    is_private: bool = True
    asks_back: bool = False
    is_request: bool = False
    focus: str | None = ""
    preference: str | None = ""
    response: str | None = ""


@cache
def _shape(count: int, meanings: tuple[str, ...]) -> type[Interpretation]:
    """Its schema offers only what these questions take, so that a server which enforces it lets nothing else through.

    A small model leaves out each key that it may, and otherwise lists every meaning in turn.
    """
    if not meanings:
        return Interpretation

    class Entry(Answer, json_schema_extra={"required": ["question", "meaning", "when", "colleague"]}):
        question: int = Field(json_schema_extra={"enum": list(range(count))})
        meaning: str = Field(json_schema_extra={"enum": list(meanings)})

    entries = Field(json_schema_extra={"maxItems": count})
    return create_model("Interpretation", __base__=Interpretation, answers=(list[Entry], entries))


def read_reply(
    text: str,
    questions: Sequence[Question],
    *,
    follows: str = "",
    seconds: float | None = None,
    speaker: Speaker = Speaker(),
    names: Names = no_names,
) -> Reading:
    """`follows` is something else of ours that the text may be answering."""
    shown, usable = text[:LONGEST_REPLY], []
    matter = [line for each in questions for line in (each.title, *each.background)]

    def check(found: Interpretation) -> None:
        _drop_what_is_unused(found)
        _check(found, text, questions)
        usable.append(found)
        if faults := list(dict.fromkeys(_strike_what_is_unfit(found, text, matter, speaker, names))):
            raise ValueError(" ".join(faults))

    meanings = tuple(dict.fromkeys(name for each in questions for name in each.answers))
    system = prompts.for_reading(meanings, speaker.language, speaker.may_be_asked)
    try:
        found = ask(
            "read_reply",
            system,
            _as_lines(shown, questions, follows, speaker),
            _shape(len(questions), meanings),
            check=check,
            seconds=seconds,
        )
    except BadAnswer:
        # What they meant is worth more than a wording that was refused.
        if not usable:
            raise
        found = usable[-1]
    if found.sensitive_kind and not grounds.may_be_sensitive(text):
        found.sensitive_kind, found.is_private = "", True
    # The kind decides, because models write an empty list for "none", and that must not reach the boss.
    sensitive = sorted(set(found.sensitive or ())) if found.sensitive_kind else None
    answers = [
        Understood(**answer.model_dump(exclude_none=True))
        for answer in found.answers
        # The part that the model did not see could take back what the rest says.
        if shown == text and _says_which(text, answer, questions)
    ]
    is_private = found.is_private or found.sensitive_kind or shown != text or reply_guard.is_private(text, matter)
    wording = {name: (getattr(found, name) or "").strip() for name in ("focus", "preference", "response")}
    return Reading(
        answers, sensitive, found.asks_back, found.sensitive_kind or "", found.is_request, not is_private, **wording
    )


def _as_lines(reply: str, questions: Sequence[Question], follows: str, speaker: Speaker) -> str:
    lines = []
    for index, each in enumerate(questions):
        lines += prompts.labelled(f"Matter {index}{' (quoted)' if each.quoted else ''}", [each.title or "-"])
        lines += prompts.labelled("  Fact", each.background)
        lines.append(f"  They are its {each.asked_as}. Possible answers: {', '.join(each.answers)}")
    lines += prompts.labelled("You last said", [speaker.last_response])
    other = "You have since asked this about something else. A reply to it is a request, and answers no matter"
    lines += prompts.labelled(other, [follows[-LONGEST_OTHER_QUESTION:]])
    return "\n".join([*lines, "Their reply: " + " ".join(reply.split())])


def _strike_what_is_unfit(
    found: Interpretation, text: str, matter: list[str], speaker: Speaker, names: Names
) -> Iterator[str]:
    """Empties each piece of wording that a guard refuses, and says why."""
    of_status = partial(reply_guard.faults_of_status, reply=text, matter=matter, names=names)
    of_response = partial(
        reply_guard.faults_of_response,
        reply=text,
        matter=matter,
        language=speaker.language,
        may_ask=speaker.may_be_asked,
        names=names,
    )
    pieces: list[tuple[BaseModel, str, Callable[[str], Iterator[str]]]] = [(found, "response", of_response)]
    pieces += [(answer, name, of_status) for answer in found.answers for name in PARTS]
    pieces += [(found, name, of_status) for name in ("focus", "preference")]
    for holder, name, faults_of in pieces:
        if (piece := (getattr(holder, name) or "").strip()) and (faults := list(faults_of(piece))):
            setattr(holder, name, "")
            yield f"{name}: {' '.join(faults)}"


def _drop_what_is_unused(found: Interpretation) -> None:
    """A blank that was filled in for the sake of it must not cost the answer."""
    for answer in found.answers:
        if answer.meaning in COMPLETE_AS_THEY_ARE:
            answer.when = answer.colleague = ""
        elif answer.meaning == "later":
            answer.colleague = ""
        if answer.meaning in ("approve", "reject"):
            answer.needs_approval = False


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
        if answer.meaning == "done" and not grounds.may_be_done(text):
            raise ValueError("The reply tells of nothing that has happened, so it is not done.")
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


def names_plainly(text: str, title: str) -> bool:
    """By more than one word, as a single one may be in both by chance."""
    return len(_terms(text) & _terms(title)) >= min(2, len(_terms(title))) > 0


def names_one_of(text: str, titles: Sequence[str]) -> bool:
    return any(_terms(text) & _terms(title) for title in titles)


def _terms(text: str) -> set[str]:
    """Latin words, numbers, and each pair of neighbouring Chinese characters."""
    return {*re.findall(r"[a-z]{2,}|[0-9]+", text.lower()), *re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)}
