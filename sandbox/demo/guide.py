"""The steps of the story. Each is ticked by what the product has recorded and the visitor has had on screen."""

from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from concerns.models import Intent
from facts.models import Write
from outreach.models import Answer
from sandbox.demo import launch
from sandbox.demo.chats import chats
from sandbox.demo.launch import HEAD, LAUNCHER, MANAGER, OWNER

Kind, Meaning = Intent.Kind, Answer.Meaning

REASON = "微信商户号还在审核，真实支付测不了，要请人去催"
DECISION = "先用沙箱环境测完，商户号我今天去催"


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    hint: str
    # Whose chat it takes place in. With nobody, the tracker.
    person: str
    is_done: bool
    # The answer to give, and what its form is filled in with.
    answer: dict[str, str] = field(default_factory=dict)

    @property
    def address(self) -> str:
        return reverse("chat", args=[self.person]) if self.person else reverse("tracker")


def steps() -> list[Step]:
    table = launch.table_in(chats.standin)
    late = launch.item_id(table, launch.PAYMENTS)
    sent = Intent.objects.filter(status=Intent.Status.SENT)
    about_it = sent.filter(concern__item=late)
    moves = Write.objects.filter(item=late, person=MANAGER, status=Write.Status.MADE)
    return [
        Step(
            "danger",
            _("A launch is in danger"),
            _("The launch is 陈静's. Qinghai has seen what it waits for, and warns her three days ahead."),
            LAUNCHER,
            _was_read(sent.filter(kind=Kind.HEADS_UP, recipient=LAUNCHER, item=launch.item_id(table, launch.LAUNCH))),
        ),
        Step(
            "reason",
            _("The reason goes up"),
            _("张伟 has the late task. Press the marked button to say that he is blocked, and send the note."),
            OWNER,
            about_it.filter(kind=Kind.ESCALATE, recipient=MANAGER).exists(),
            {"do": Meaning.BLOCKED, "note": REASON},
        ),
        Step(
            "decide",
            _("His manager decides"),
            _("李雷 has the reason without asking for it. Press the marked button, and send a decision with a date."),
            MANAGER,
            Answer.objects.meaningful().filter(concern__item=late, meaning=Meaning.DECIDE).exists(),
            {"do": Meaning.DECIDE, "note": DECISION, "time": f"{launch.evening_in(1):%Y-%m-%dT%H:%M}"},
        ),
        Step(
            "decision",
            _("The decision comes down"),
            _("张伟 hears what was decided, and by whom. He is left in peace until the new date."),
            OWNER,
            _was_read(about_it.filter(kind=Kind.DECISION, recipient=OWNER)),
        ),
        Step(
            "tracker",
            _("The tracker is up to date"),
            _("Nobody opened the Bitable, yet it has the reason and the new date, and says on whose word."),
            "",
            any(chats.has_seen(key) for key in moves.values_list("key", flat=True)),
        ),
        Step(
            "brief",
            _("The morning brief"),
            _("吴敏 heads the department, and reads one card a day. For you it comes now, and not at 09:30."),
            HEAD,
            _was_read(sent.filter(kind=Kind.BRIEF, recipient=HEAD)),
        ),
    ]


def _was_read(intents: QuerySet[Intent]) -> bool:
    return any(map(chats.has_seen, intents.values_list("sections__message__channel_message_id", flat=True)))
