"""Fetching and reading the notes of a meeting."""

from datetime import timedelta
from functools import cache

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from connectors.errors import ServiceError
from connectors.feishu import documents
from facts.awareness import speakers, tiers
from facts.awareness.rules import Utterance, deadlines
from facts.log import storable_text
from facts.models.awareness import LONGEST_NOTE, TOO_LONG, MeetingNote, Remark
from facts.sources.health import SourceError
from people.directory import resolve_person_by_name
from people.models import Person
from people.worktime import WorkingTime

RETRY = timedelta(minutes=10)
MOST_TRIES = timedelta(days=1) // RETRY
MOST_UNKNOWN_NAMES = 20
NOT_READY = 2091003
NOT_SHARED = gettext_lazy("Share it with the app, then save this again.")
NOT_FOUND = gettext_lazy("Feishu has nothing at that link.")
# Faults that waiting will not mend.
ADVICE = {
    131005: NOT_FOUND,
    131006: NOT_SHARED,
    1770002: NOT_FOUND,
    1770003: NOT_FOUND,
    1770032: NOT_SHARED,
    1770033: TOO_LONG,
    2091001: NOT_FOUND,
    2091002: NOT_FOUND,
    2091004: NOT_FOUND,
    2091005: gettext_lazy("Allow the app to export these Minutes, then save this again."),
    99991672: gettext_lazy(
        "Give the app the scope docx:document:readonly for a document, wiki:node:read as well for a wiki page, "
        "or minutes:minutes.transcript:export for Minutes."
    ),
}


def read_note(note: MeetingNote) -> None:
    # If an admin saves it meanwhile, its due time changes and this reading leaves no verdict.
    stored = MeetingNote.objects.filter(pk=note.pk, due_at=note.due_at)
    if note.tries >= MOST_TRIES:
        stored.update(status=MeetingNote.Status.FAILED, due_at=None)
        return
    stored.update(tries=F("tries") + 1)
    try:
        unknown_names = _understand(note, _fetch(note.url) if note.url else note.text)
    except SourceError as error:
        stored.update(status=MeetingNote.Status.FAILED, error=storable_text(str(error)), due_at=None)
    except ServiceError as error:
        reason = _("Feishu has not finished the transcript yet.") if error.code == NOT_READY else str(error)
        wait = max(RETRY, timedelta(seconds=getattr(error, "retry_after", None) or 0))
        stored.update(error=storable_text(reason), due_at=timezone.now() + wait)
    else:
        names = ", ".join(unknown_names[:MOST_UNKNOWN_NAMES])
        stored.update(status=MeetingNote.Status.READ, text="", error="", unknown_names=names, due_at=None)


def _fetch(url: str) -> str:
    kind, token = documents.parse_link(url) or ("", "")
    try:
        if kind == "wiki":
            kind, token = documents.resolve_wiki(token)
        if kind == "docx":
            return documents.document_text(token)
        if kind == "minutes":
            return documents.transcript(token)
    except ServiceError as error:
        if error.code in ADVICE:
            raise SourceError(f"{ADVICE[error.code]} {error}") from error
        raise
    raise SourceError(_("That link leads to something other than a document or Minutes."))


def _understand(note: MeetingNote, text: str) -> list[str]:
    """Returns the names that could not be placed, of those who may have promised something."""
    if len(text) > LONGEST_NOTE:
        raise SourceError(str(TOO_LONG))
    named = cache(_only_person_named)
    lines = list(speakers.split(storable_text(text), lambda name: named(name) is not None))
    if not lines:
        raise SourceError(_("No speakers or action items were found. Write each action as “name: action”."))
    unknown_names = []
    for number, line in enumerate(lines):
        said_at = note.held_at + line.offset
        if person := named(line.name):
            remark = Remark(key=f"meeting:{note.pk}:{number}", speaker=person, text=line.text, said_at=said_at)
            remark.meeting, remark.is_action_item = note, line.is_action_item
            with tiers.counting() as count:
                tiers.understand(remark, count)
        elif deadlines(Utterance(line.text, said_at, WorkingTime(), is_action_item=line.is_action_item)):
            unknown_names.append(line.name)
    return list(dict.fromkeys(unknown_names))


def _only_person_named(name: str) -> Person | None:
    people = resolve_person_by_name(name)
    return people[0] if len(people) == 1 else None
