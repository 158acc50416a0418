from datetime import datetime
from importlib.resources import files
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from facts.awareness.rules import Utterance
from outreach.language.brief import Brief
from outreach.language.reading import Question
from people.worktime import WorkingTime

HOURS = WorkingTime()
LocalTime = Annotated[datetime, AfterValidator(lambda moment: moment.replace(tzinfo=HOURS.zone))]


class Labelled(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Label(Labelled):
    """`when` is one right way to pick out the deadline. Any phrase that resolves to `due` scores."""

    meaning: str
    question: int = 0
    when: str = ""
    due: LocalTime | None = None
    colleague: str = ""
    needs_approval: bool = False


class ReplyCase(Labelled):
    kind: str
    text: str
    questions: list[Question]
    said_at: LocalTime
    answers: list[Annotated[Label, BeforeValidator(lambda it: {"meaning": it} if isinstance(it, str) else it)]] = []
    sensitive_kind: str = ""
    sensitive: list[int] = []
    asks_back: bool = False


class DraftCase(Labelled):
    brief: Brief
    private: list[str] = []
    needs_approval: bool = False
    sensitive_kind: str = ""


class PromiseLabel(Labelled):
    what: str
    when: str
    due: LocalTime


class PromiseCase(Labelled):
    kind: str
    text: str
    said_at: LocalTime
    is_action_item: bool = False
    promised: list[str] = []
    promises: list[PromiseLabel] = []
    kept: list[str] = []

    @property
    def utterance(self) -> Utterance:
        return Utterance(self.text, self.said_at, HOURS, self.promised, self.is_action_item)


def reply_cases() -> list[ReplyCase]:
    return [ReplyCase(**case) for case in _by_kind("replies.yaml")]


def promise_cases() -> list[PromiseCase]:
    return [PromiseCase(**case) for case in _by_kind("promises.yaml")]


def draft_cases() -> list[DraftCase]:
    return [DraftCase(**case) for case in _load("drafts.yaml")["cases"]]


def english_cases() -> list[ReplyCase | DraftCase]:
    replies = [ReplyCase(**case) for case in _by_kind("replies.en.yaml")]
    return [*replies, *(DraftCase(**case) for case in _load("drafts.en.yaml")["cases"])]


def _by_kind(name: str) -> list[dict[str, Any]]:
    data = _load(name)
    return [data["defaults"] | case | {"kind": kind} for kind, cases in data["cases"].items() for case in cases]


def _load(name: str) -> Any:
    return yaml.safe_load(files("outreach.language.evaluation").joinpath(name).read_text(encoding="utf-8"))
