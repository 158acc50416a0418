"""Facts that no one layer can take by itself."""

from concerns.tasks import NEWS
from connectors.feishu.events import parse_event
from facts import inbox
from facts.models import Fact, InboxEntry
from facts.sources import feishu_events
from facts.trackers import gitlab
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
    """Those whose listener died before it could act. Any other fact needs nothing done."""
    fact = entries[0].fact
    with inbox.counting_failures(entries):
        (handle_press if fact.fact_type == Fact.Type.PRESS else inbox.take)(fact)
