"""One press, with the card that it was on and the matters behind that card."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from concerns.models import Intent
from facts.models import Fact
from outreach.answers import Refused
from outreach.answers.questions import answers_for
from outreach.matter import Matter
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot
from people.models import Person


@dataclass(frozen=True)
class Press:
    snapshot: Snapshot
    message: Message
    fact: Fact
    colleague: Person | None
    note: str

    @property
    def do(self) -> str:
        return str(self.fact.content["value"].get("do"))

    @property
    def matter_id(self) -> int | None:
        """The intent that the control belongs to. None for one at the foot of the card."""
        wanted = self.fact.content["value"].get("matter")
        return wanted if wanted is None or isinstance(wanted, int) else -1

    @property
    def on_card(self) -> list[Intent]:
        shown = [each.intent for each in self.snapshot.sections_of(self.message)]
        return [each for each in shown if self.matter_id in (None, each.pk)]

    def questions(self, meaning: str = "") -> list[Intent]:
        """Those of the control that can be answered, and for one at the foot of the card, with that answer."""
        offers = {each: answers_for(self.snapshot.matter_of(each), each) for each in self.on_card}
        if found := [each for each, offered in offers.items() if offered and (self.matter_id or meaning in offered)]:
            return found
        raise Refused(_("This no longer needs an answer from you."))

    def answers(self) -> list[tuple[Matter, Answer]]:
        """Theirs on the control's matter, or all that came of the message which this card answers. Oldest first."""
        if self.matter_id:
            shown = filter(None, map(self.snapshot.matter_of, self.on_card))
            return [(matter, each) for matter in shown for each in matter.said_by(self.message.recipient)]
        said_in = self.message.in_reply_to_id
        matters = self.snapshot.matters.values()
        return [(matter, each) for matter in matters for each in matter.answers if said_in and each.fact_id == said_in]

    def show(self, opened: str) -> None:
        self.snapshot.plan.set(self.message, opened=opened, opened_for=self.matter_id if opened else None)
