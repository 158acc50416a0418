"""Precision and recall in finding promises, by the rules alone and with the model behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from connectors.llm import BadAnswer, ModelError
from facts.awareness.reading import read_remarks
from facts.awareness.rules import Meaning, Tier, core, sift
from outreach.language.evaluation.cases import PromiseCase
from outreach.language.evaluation.scoring import share


@dataclass(frozen=True)
class Outcome:
    case: PromiseCase
    tier: Tier
    meaning: Meaning
    outage: ModelError | None = None

    @property
    def promise_marks(self) -> list[bool]:
        """For each promise found, whether it is one of the labelled ones. Each label counts once."""
        labels = {label.due: label.what for label in self.case.promises}
        return [_alike(found.what, labels.pop(found.due_at, "")) for found in self.meaning.promises]

    @property
    def kept_marks(self) -> list[bool]:
        closed = [title for title in self.case.promised if any(_alike(what, title) for what in self.meaning.kept)]
        return [title in self.case.kept for title in closed]

    @property
    def right(self) -> bool:
        expected = [True] * len(self.case.promises), [True] * len(self.case.kept)
        return (self.promise_marks, self.kept_marks) == expected


def by_rules(case: PromiseCase) -> Outcome:
    return Outcome(case, *sift(case.utterance))


def with_model(case: PromiseCase) -> Outcome:
    outcome = by_rules(case)
    if outcome.tier is not Tier.MODEL:
        return outcome
    try:
        return Outcome(case, Tier.MODEL, read_remarks([case.utterance])[0])
    except BadAnswer:
        return outcome
    except ModelError as error:
        return Outcome(case, Tier.MODEL, Meaning(), error)


def summary(heading: str, outcomes: Sequence[Outcome]) -> Iterator[str]:
    scored = [outcome for outcome in outcomes if not outcome.outage]
    promises = [mark for outcome in scored for mark in outcome.promise_marks]
    kept = [mark for outcome in scored for mark in outcome.kept_marks]
    yield f"{heading:<20}{'Precision':>16}{'Recall':>16}"
    yield _row("promises", promises, sum(len(outcome.case.promises) for outcome in scored))
    yield _row("promises kept", kept, sum(len(outcome.case.kept) for outcome in scored))
    if outages := len(outcomes) - len(scored):
        yield f"Remarks not scored because of outages: {outages}"


def traffic(outcomes: Sequence[Outcome]) -> Iterator[str]:
    empty = [outcome for outcome in outcomes if not (outcome.case.promises or outcome.case.kept)]
    chatter = [outcome.tier is Tier.MODEL for outcome in empty if outcome.case.kind == "chatter"]
    near_misses = [outcome.tier is Tier.MODEL for outcome in empty if outcome.case.kind != "chatter"]
    yield f"Chatter that reaches the model: {share(chatter)}"
    yield f"Near misses that reach the model: {share(near_misses)}"


def _row(name: str, marks: list[bool], labelled: int) -> str:
    found = [True] * sum(marks) + [False] * (labelled - sum(marks))
    return f"{name:<20}{share(marks):>16}{share(found):>16}"


def _alike(found: str, labelled: str) -> bool:
    return bool(labelled) and (core(found) in core(labelled) or core(labelled) in core(found))
