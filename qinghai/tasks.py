"""Facts that no one layer can take by itself."""

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from concerns.tasks import NEWS
from connectors.feishu.events import parse_event
from facts import inbox
from facts.models import Fact, InboxEntry
from facts.sources import feishu_events
from facts.trackers import gitlab
from outreach import chat
from qinghai.intake import receive_feishu_event
from qinghai.telegram_intake import read_update
from skills.chat.presses import handle_press
from stages.registry import stage

TAKEN_ELSEWHERE = (*NEWS, Fact.Type.MESSAGE, Fact.Type.EVENT, Fact.Type.WRITE_FAILED)


@stage("events", lambda: InboxEntry.objects.filter(fact__fact_type=Fact.Type.EVENT))
def interpret_events(entries: list[InboxEntry]) -> None:
    """This may call the source, so it is outside any transaction, and safe to do twice."""
    fact = entries[0].fact
    with inbox.counting_failures(entries):
        if fact.source == "gitlab":
            gitlab.interpret(fact)
        elif fact.source == "telegram":
            read_update(fact.content)
        elif parse_event(fact.content):
            # A message or a press is stored as an event only when it could not be read, and now it can be.
            receive_feishu_event(fact.content)
        else:
            feishu_events.interpret(fact)
        inbox.take(fact)


@stage("presses", lambda: InboxEntry.objects.exclude(fact__fact_type__in=TAKEN_ELSEWHERE))
def take_over_presses(entries: list[InboxEntry]) -> None:
    """Those that could not be acted on as they came. Any other fact needs nothing done."""
    fact = entries[0].fact
    with inbox.counting_failures(entries), transaction.atomic():
        if fact.fact_type != Fact.Type.PRESS:
            inbox.take(fact)
        elif (outcome := handle_press(fact)).is_refusal and fact.person and not fact.content.get("is_typed"):
            # It is too late for a toast, and the card would not show that their answer did not count.
            with translation.override(fact.person.language):
                chat.say(fact, _("I could not act on the button that you pressed. %(why)s") % {"why": outcome.toast})
