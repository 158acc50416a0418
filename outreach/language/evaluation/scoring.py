from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from connectors.llm import BadAnswer, ModelError
from outreach.language.evaluation.cases import HOURS, DraftCase, ReplyCase
from outreach.language.reading import Reading, read_reply
from outreach.language.writing import write
from people.deadlines import resolve_deadline

TITLES = "title_level"


@dataclass(frozen=True)
class Result:
    """An outage is neither right nor wrong. `refusals` counts a draft's; `got` is for a person to read."""

    kind: str
    subject: str
    got: str = ""
    right: bool = False
    outage: ModelError | None = None
    refusals: int = 0
    given_up: bool = False


def score(case: ReplyCase | DraftCase) -> Result:
    return _score_reply(case) if isinstance(case, ReplyCase) else _score_draft(case)


def _score_reply(case: ReplyCase) -> Result:
    try:
        reading = read_reply(case.text, case.questions)
    except BadAnswer as error:
        return Result(case.kind, case.text, str(error), given_up=True)
    except ModelError as error:
        return Result(case.kind, case.text, outage=error)
    return Result(case.kind, case.text, repr(reading), _is_right(case, reading))


def _is_right(case: ReplyCase, reading: Reading) -> bool:
    if case.sensitive_kind or reading.sensitive_kind:
        # Such a topic ends the conversation, on every open question when it is unclear which.
        everything = range(len(case.questions))
        same_questions = set(reading.sensitive or everything) == set(case.sensitive or everything)
        return reading.sensitive_kind == case.sensitive_kind and same_questions
    expected = {(it.question, it.meaning, it.due, it.colleague, it.needs_approval) for it in case.answers}
    found = {
        (
            it.question,
            it.meaning,
            resolve_deadline(it.when, case.said_at, HOURS) if it.meaning == "later" else None,
            it.colleague if it.meaning in ("blocked", "hand_to") else "",
            it.needs_approval,
        )
        for it in reading.answers
    }
    return found == expected and reading.asks_back == case.asks_back


def _score_draft(case: DraftCase) -> Result:
    title = case.brief.title
    refusals: list[str] = []
    try:
        draft = write(case.brief, private=case.private, on_refusal=refusals.append)
    except BadAnswer as error:
        return Result(TITLES, title, str(error), refusals=len(refusals), given_up=True)
    except ModelError as error:
        return Result(TITLES, title, outage=error)
    # A sensitive topic outranks an approval, so the second no longer matters.
    same_level = bool(case.sensitive_kind) or draft.needs_approval == case.needs_approval
    right = same_level and draft.sensitive_kind == case.sensitive_kind
    return Result(TITLES, title, repr(draft), right, refusals=len(refusals))


def summary(results: Sequence[Result]) -> Iterator[str]:
    replies = [result for result in results if result.kind != TITLES]
    drafts = [result for result in results if result.kind == TITLES]
    yield f"{'Kind':<16}{'Right':>16}{'Outages':>10}"
    for kind in dict.fromkeys(result.kind for result in replies):
        yield _row(kind, [result for result in replies if result.kind == kind])
    yield _row("all replies", replies)
    yield _row(TITLES, [draft for draft in drafts if not draft.given_up])
    answered = [draft for draft in drafts if not draft.outage]
    yield ""
    yield f"Drafts refused at the first attempt: {share([draft.refusals > 0 for draft in answered])}"
    yield f"Drafts refused finally: {share([draft.given_up for draft in answered])}"
    for cause in dict.fromkeys(str(result.outage) for result in results if result.outage):
        yield f"Not scored: {cause}"


def _row(name: str, results: Sequence[Result]) -> str:
    marks = [result.right for result in results if not result.outage]
    return f"{name:<16}{share(marks):>16}{len(results) - len(marks):>10}"


def share(marks: Sequence[bool]) -> str:
    return f"{sum(marks)}/{len(marks)} ({sum(marks) / len(marks):.0%})" if marks else "-"
