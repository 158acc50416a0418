"""The scenario file. docs/simulate.md describes it."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from connectors.decoding import as_text

BEIJING = ZoneInfo("Asia/Shanghai")
# Notes for a reader, or for a tool that judges the transcript.
IGNORED_KEYS = ("about", "expect", "cards", "says", "never_says", "relays")

Moment = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=BEIJING))]
Lines = Annotated[str, BeforeValidator(lambda text: "\n".join(map(str, text)) if isinstance(text, list) else text)]

Button = Literal[
    "done", "later", "blocked", "not_mine", "on_it", "waiting", "tell", "withdraw",
    "take", "approve", "reject", "dismiss", "hand_to", "decide", "question",
]  # fmt: skip


class ScenarioError(Exception):
    pass


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class InteractionPolicy(Strict):
    preferred_channel: str = "feishu"
    allow_proactive_ping: bool = True
    max_proactive_contacts_per_day: int | None = None
    reply_timeout_hours: float | None = None
    escalation_path: list[str] = []
    tone_hint: str = ""


class ManagerNotes(Strict):
    summary: Lines = ""
    long_term_observations: Lines = ""
    collaboration_guidance: Lines = ""
    updated_by: str = ""
    do_not_overwrite: bool = False


class Colleague(Strict):
    """Only the fields that a file gives are applied, so the same shape adds a person and changes one."""

    id: str
    name: str = ""
    title: str = ""
    org_level: str = ""
    report_to: str | None = None
    department: str | None = None
    timezone: str = ""
    language: str = ""
    status: str = ""
    leave: list[tuple[Moment, Moment]] = []
    delegate: str | None = None
    skill_role: Literal["", "user", "admin", "none"] = ""
    interaction_policy: InteractionPolicy = InteractionPolicy()
    manager_notes: ManagerNotes = ManagerNotes()


class Activity(Strict):
    person: str
    item: str | None = None


class Press(Strict):
    person: str
    item: str
    button: Button
    until: Moment | None = None
    by: str | None = None
    note: str | None = None
    card_of: str | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.button == "later" and self.until is None:
            raise ValueError("`later` needs a time in `until`")
        if self.until and self.button not in ("later", "waiting", "decide"):
            raise ValueError("`until` goes only with the buttons `later`, `waiting` and `decide`")
        if self.button in ("question", "tell") and not self.note:
            raise ValueError(f"`{self.button}` needs a `note`")
        if self.button == "decide" and not (self.note or self.until):
            raise ValueError("`decide` needs a `note`, an `until` or both")
        if self.button == "hand_to" and self.by is None:
            raise ValueError("`hand_to` needs the colleague in `by`")
        return self


class Say(Strict):
    person: str
    text: str
    deliveries: int = Field(1, ge=1, le=100)


class Refuse(Strict):
    refuse: str
    code: int


class Event(Strict):
    at: Moment
    item: dict[str, Any] | None = None
    activity: Activity | None = None
    press: Press | None = None
    say: Say | None = None
    person: Colleague | None = None
    policy: dict[str, Any] | None = None
    feishu: Literal["down", "up", "lose_next_reply"] | Refuse | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(value is not None for name, value in self if name != "at") != 1:
            raise ValueError("an event has `at` and exactly one other key")
        if self.item is not None and "id" not in self.item:
            raise ValueError("an item needs an `id`")
        return self


class Scenario(Strict):
    start: Moment
    end: Moment
    policy: dict[str, Any] = {}
    people: list[Colleague]
    events: list[Event] = []

    @model_validator(mode="after")
    def _is_within_its_span(self) -> Self:
        if not 0 <= (self.end - self.start).days <= 366:
            raise ValueError("`end` must come after `start`, and within a year of it")
        if stray := next((event for event in self.events if not self.start <= event.at <= self.end), None):
            raise ValueError(f"the event at {stray.at:%Y-%m-%d %H:%M} is not between `start` and `end`")
        return self


def read_scenario(path: Path) -> Scenario:
    try:
        data = yaml.load(as_text(path.read_bytes()), _Loader)
        if not isinstance(data, dict):
            raise ScenarioError("it is not a YAML mapping with `start`, `end` and `people`")
        return Scenario.model_validate({key: value for key, value in data.items() if key not in IGNORED_KEYS})
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise ScenarioError(str(error)) from None
    except ValidationError as error:
        raise ScenarioError("; ".join(map(_fault, error.errors()))) from None


def _fault(error: ErrorDetails) -> str:
    what = "unknown key" if error["type"] == "extra_forbidden" else error["msg"]
    return f"{'.'.join(map(str, error['loc']))}: {what}".removeprefix(": ")


class _Loader(yaml.SafeLoader):
    """Leaves times and whole numbers as text for their fields to read. YAML alone would take 19:00 for 1140."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith((":int", ":timestamp"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
