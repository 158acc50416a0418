"""Taking a status off the cards that showed it, once it is withheld, corrected, taken back or recalled (S1)."""

from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from concerns.danger import line_resting_on
from concerns.intents import REDRAW_DELAY
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.titles import headline
from facts.models import Fact, WorkStatus
from facts.statuses import standing_statuses, status_lines
from outreach.heads_up import warning_statement
from outreach.matter import Matter
from outreach.models import Message, Section
from outreach.snapshot import load
from outreach.wording.answers import news_of
from outreach.wording.face import as_text
from outreach.wording.plain import plain_statement

NOTICES = (Intent.Kind.BRIEF, Intent.Kind.HEADS_UP)


def take_off_cards(status: WorkStatus, had_words: bool) -> None:
    """The model's wording goes too, as it was written with the status in view. Unsent cards are checked as they go."""
    item, standing = status.item, standing_statuses([status.item_id]).get(status.item_id, [])
    for fact in item.facts.filter(fact_type=Fact.Type.OUTREACH_RESULT, recorded_at__gte=status.said_at):
        Fact.objects.filter(pk=fact.pk).update(content=fact.content | {"message_sent": None})
    dates = [each.expected_at for each in standing]
    date_is_gone = status.is_withdrawn and status.expected_at not in (None, *dates)
    snapshot = load(messages=_cards_showing(status, had_words, date_is_gone))
    for message in snapshot.messages:
        with translation.override(message.recipient.language):
            for section in snapshot.sections_of(message) if message.created_at >= status.said_at else ():
                intent, matter = section.intent, snapshot.matter_of(section.intent)
                if intent.kind in NOTICES:
                    if intent.item_id == item.pk and section.status:
                        section.status = "\n".join(status_lines(standing, message.recipient))
                        section.save(update_fields=["status"])
                    if date_is_gone:
                        _drop_cause(section, status)
                elif matter and matter.item == item:
                    _restate(matter, section)
        redraw_at = timezone.now() + REDRAW_DELAY
        Message.objects.filter(pk=message.pk).update(text=as_text(snapshot, message), redraw_at=redraw_at)


def _cards_showing(status: WorkStatus, had_words: bool, date_is_gone: bool) -> list[Message]:
    item, is_since = status.item, Q(message__created_at__gte=status.said_at)
    is_about_it = Q(intent__concern__item=item) | Q(intent__item=item)
    shows = is_about_it & is_since & ~Q(status="")
    if had_words:
        # An older card shows the newest status for as long as it can be answered.
        shows |= is_about_it & Q(intent__kind__in=Intent.QUESTIONS)
    if date_is_gone:
        shows |= (is_about_it | Q(details__contains=headline(item.title))) & is_since & Q(intent__kind__in=NOTICES)
    return list(Message.objects.filter(pk__in=Section.objects.filter(shows).values("message"), left_at__isnull=False))


def _restate(matter: Matter, section: Section) -> None:
    is_shown = section.status and not section.intent.void_reason
    section.status = "\n".join(news_of(matter, section.intent)) if is_shown else ""
    if section.author == Section.Author.MODEL:
        section.wording, section.author = plain_statement(matter, section.intent), Section.Author.PLAIN
    section.save(update_fields=["status", "wording", "author"])


def _drop_cause(section: Section, status: WorkStatus) -> None:
    """A warning that rested on that date alone is taken back with it."""
    facts, *causes = section.details.split("\n")
    intent, gone = section.intent, line_resting_on(status, section.intent.item_id, section.message.recipient)
    if (left := [each for each in causes if each != gone]) == causes:
        return
    section.details = "\n".join([facts, *left])
    if intent.kind == Intent.Kind.HEADS_UP:
        section.wording, section.author = warning_statement(), Section.Author.PLAIN
    if not left:
        warnings = (warning_statement(), str(Reason.IN_DANGER.label))
        taken_back = _("What this warning rested on has been taken back.")
        section.wording = "\n".join(taken_back if each in warnings else each for each in section.wording.split("\n"))
    section.save(update_fields=["details", "wording", "author"])
