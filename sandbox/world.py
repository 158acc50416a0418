"""The real pipeline on a virtual clock, with people on the far side of the Feishu stand-in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import time_machine
from django.test import override_settings
from django.utils import timezone

from concerns.lifecycle import open_concerns
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.scan import next_news, scan
from console.api.serializers import save_item, save_policy
from facts.items import record_activity
from facts.models import Fact, WorkItem
from outreach.models import Message
from qinghai.intake import receive_feishu_event
from sandbox import feishu
from sandbox.cast import cast, open_id, person_named
from sandbox.feishu import FeishuStandIn
from sandbox.feishu.cards import fields_beside
from sandbox.scenario import BEIJING, Colleague, Event, Refuse, ScenarioError
from stages.registry import maybe_due, next_due, stages
from stages.stage import Stage

SOURCE = "simulator"
# These belong to no one matter, though a scenario names one.
ON_A_REPLY = ("withdraw",)

Control = dict[str, Any]


class NoSuchButton(ScenarioError):
    pass


@dataclass(frozen=True)
class Line:
    """One matter in one message that the stand-in accepted."""

    at: datetime
    message: str
    to: str
    kind: str
    about: str | None
    text: str


@contextmanager
def world_at(start: datetime, standin: FeishuStandIn) -> Iterator["World"]:
    credentials = {"FEISHU_APP_ID": standin.app_id, "FEISHU_APP_SECRET": standin.app_secret}
    with (
        override_settings(FEISHU_BASE_URL=standin.base_url, **credentials),
        # A timestamp, because given a zone time-machine would also change the process's own.
        time_machine.travel(start.timestamp(), tick=False) as clock,
    ):
        yield World(standin, clock)


class World:
    """Each action is followed by all the work that it makes due, as if the workers took no time."""

    def __init__(self, standin: FeishuStandIn, clock: time_machine.Traveller) -> None:
        self.feishu = standin
        self.scan_interval = timedelta(minutes=30)
        self.on_progress: Callable[[datetime], object] = lambda moment: None
        self._clock = clock
        self._next_scan = timezone.now()

    def run_until(self, end: datetime) -> None:
        """Jump from each due thing to the next."""
        news_at: datetime | None = timezone.now()
        due = self.settle()
        while True:
            # Most scans of a simulated month would find nothing, so those are skipped.
            while self._next_scan < min(news_at or end, due or end, end):
                self._next_scan += self.scan_interval
            if (moment := min(self._next_scan, due or self._next_scan)) > end:
                break
            self.skip_to(moment)
            if self._next_scan <= moment:
                if news_at and news_at <= moment:
                    scan()
                    news_at = next_news()
                self._next_scan += self.scan_interval
            facts = _last_change()
            due = self.settle()
            news_at = news_at if facts == _last_change() else timezone.now()
            self.on_progress(moment)
        self.skip_to(end)

    def settle(self) -> datetime | None:
        """Do all that is due now, and return when the next thing will be."""
        while True:
            due = [stages()[name] for name in maybe_due()]
            # The first with work goes first, as each may make work for those after it.
            if not any(_work_off(stage) for stage in due):
                waiting = [stage.allowance.opens_at() for stage in due if stage.allowance and stage.has_work()]
                return min(filter(None, [next_due(), *waiting]), default=None)

    def play(self, event: Event) -> None:
        self.run_until(event.at)
        if event.item:
            fields = dict(event.item)
            self.item(str(fields.pop("id")), **fields)
        elif event.activity:
            self.activity(**dict(event.activity))
        elif event.press:
            self.press(**event.press.model_dump(exclude_none=True))
        elif event.say:
            self.say(**dict(event.say))
        elif event.person:
            self.people(event.person)
        elif event.policy is not None:
            self.policy(**event.policy)
        elif isinstance(event.feishu, Refuse):
            self.feishu.refuse(open_id(person_named(event.feishu.refuse).pk), event.feishu.code)
        elif event.feishu:
            getattr(self.feishu, event.feishu)()

    def people(self, *colleagues: Colleague) -> None:
        cast(colleagues)
        self.settle()

    def policy(self, /, **settings: Any) -> None:
        save_policy(settings)
        self.settle()

    def item(self, item_id: str, /, **fields: Any) -> None:
        save_item(item_id, fields, source=SOURCE)
        self.settle()

    def activity(self, person: str, item: str | None = None) -> None:
        found = WorkItem.objects.filter(pk=item).first()
        if item and not found:
            raise ScenarioError(f"there is no item {item!r} yet")
        record_activity(person_named(person), found, source=SOURCE)
        self.settle()

    def say(self, person: str, text: str, deliveries: int = 1, quoting: str = "") -> None:
        event = self.feishu.message_event(open_id(person_named(person).pk), text, parent_id=quoting)
        for _ in range(deliveries):
            receive_feishu_event(event)
            self.settle()

    def say_in_group(self, person: str, chat_id: str, text: str) -> None:
        """`@清海` in the text is a mention of the bot."""
        mentions = {"清海": self.feishu.bot_id} if "@清海" in text else {}
        receive_feishu_event(self.feishu.groups.say(chat_id, open_id(person), text, mentions))
        self.settle()

    def send_file(self, person: str, name: str, data: bytes) -> None:
        receive_feishu_event(self.feishu.file_event(open_id(person), name, data))
        self.settle()

    def tap(self, person: str, label: str, chat: str = "") -> str:
        """Press the button whose label starts so, on the newest card that was sent with one. Returns the toast."""
        for message in reversed(self.feishu.chat(chat or open_id(person))):
            for control in feishu.controls(message.content):
                if control["tag"] == "button" and control["text"]["content"].startswith(label):
                    return self.use(person, message, control)
        raise NoSuchButton(f"{person} has no card with a button {label!r}")

    def press(
        self,
        person: str,
        item: str | None,
        button: str,
        until: datetime | None = None,
        by: str | None = None,
        card_of: str | None = None,
        note: str | None = None,
    ) -> str:
        """Answer on the newest card that offered it when first sent, opening its menu and form as a person would.

        With no item, it is a control for the whole card. Returns the toast that the person sees.
        """
        reader, toast = person_named(card_of or person), None
        matters: set[int | None] = (
            {each.pk for each in reader.intents.select_related("concern") if _about(each) == item} if item else {None}
        )
        if button in ON_A_REPLY:
            matters.add(None)
        for message in reversed(self.feishu.chat(open_id(reader.pk))):
            for matter in matters & {value.get("matter") for value, _control in _offered(message.content)}:
                found, refusal = self._find(person, message, matter, button, wants_a_note=bool(note))
                if found:
                    return self._answer(person, message, found, until, by, note)
                toast = toast or refusal
        if toast is None:
            raise NoSuchButton(f"{card_of or person} has no card about {item} that offers {button!r}")
        return toast

    def _find(
        self, person: str, message: feishu.Message, matter: int | None, do: str, wants_a_note: bool
    ) -> tuple[Control | None, str | None]:
        """The control that gives the answer, or else the toast with which the way to it was refused."""
        card = message.content
        for _step in range(3):
            offered = {
                (value["do"], value.get("of")): each for value, each in _offered(card) if value.get("matter") == matter
            }
            found = offered.get((do, None))
            if found and (fields_beside(found, card) or not wants_a_note or ("open", "more") not in offered):
                return found, None
            if not (opener := offered.get(("open", do)) or offered.get(("open", "more"))):
                break
            if refusal := self.use(person, message, opener):
                return None, refusal
            card = message.current_content
        return None, None

    def _answer(
        self,
        person: str,
        message: feishu.Message,
        control: Control,
        until: datetime | None,
        by: str | None,
        note: str | None,
    ) -> str:
        colleague = person_named(by) if by else None
        listed = [
            each["value"]
            for field in fields_beside(control, message.current_content)
            for each in field.get("options", [])
        ]
        named: dict[str, Any] = {}
        if colleague:
            named = (
                {"person": open_id(colleague.pk)}
                if open_id(colleague.pk) in listed
                else {"name": colleague.display_name}
            )
        return self.use(person, message, control, time=until, note=note, **named)

    def use(self, person: str, message: feishu.Message, control: Control, /, **filled: Any) -> str:
        event = self.feishu.press_event(open_id(person_named(person).pk), message, control, **filled)
        response = receive_feishu_event(event)
        assert response
        self.feishu.apply_response(message, response)
        self.settle()
        return str(response.get("toast", {}).get("content", ""))

    def transcript(self) -> list[Line]:
        """When, to whom and in what words come from the stand-in's record. Ours supplies only kind and matter."""
        ours = {message.key: message for message in Message.objects.prefetch_related("sections__intent__concern")}
        lines = []
        for sent in self.feishu.messages:
            message = ours[sent.uuid.partition("-")[0]]
            matters: list[tuple[str, str | None]] = [("relay" if message.sender_id else "reply", None)]
            if message.lane != Message.Lane.REPLY:
                matters = [(each.intent.kind, _about(each.intent)) for each in message.sections.all()]
            at, to = sent.at.astimezone(BEIJING), sent.open_id.removeprefix("ou_")
            lines += [Line(at, sent.message_id, to, kind, about, sent.text) for kind, about in matters]
        return lines

    def skip_to(self, moment: datetime) -> None:
        """Move the clock, and do none of the work that falls due."""
        if moment > timezone.now():
            self._clock.shift(moment - timezone.now())


def _offered(card: dict[str, Any]) -> list[tuple[dict[str, Any], Control]]:
    return [(control["behaviors"][0]["value"], control) for control in feishu.controls(card)]


def _work_off(stage: Stage) -> bool:
    # Cards that leave together would arrive in any order, and a transcript should have only one.
    stage = replace(stage, batch=1) if stage.allowance else stage
    did_work = stage.step()
    while did_work and stage.step():
        pass
    return did_work


def _last_change() -> tuple[int, int | None]:
    """Work can bring a scan something new only by closing a concern or by telling of an item."""
    news = Fact.objects.filter(fact_type__in=[Fact.Type.ITEM, Fact.Type.ACTIVITY]).order_by("-pk")
    return open_concerns().count(), news.values_list("pk", flat=True).first()


def _about(intent: Intent) -> str | None:
    if intent.reason == Reason.SILENCE:
        return f"silence:{intent.recipient_id}"
    return intent.concern.item_id if intent.concern else intent.item_id
