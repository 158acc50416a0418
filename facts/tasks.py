"""Polling sources, and reading what people said in meetings and watched groups."""

from facts.awareness import meetings, promises
from facts.models import Source, Write
from facts.models.awareness import MeetingNote, Remark
from facts.sources import polling
from facts.trackers import writing
from stages.registry import stage


@stage("sources", lambda: Source.objects.filter(is_enabled=True), threads=2)
def poll(sources: list[Source]) -> None:
    polling.poll(*sources)


# One thread, because Bitable refuses two writes to a table at once.
@stage("writes", Write.objects.all)
def write_back(writes: list[Write]) -> None:
    writing.make(*writes)


@stage("meetings", MeetingNote.objects.all)
def read_meeting_notes(notes: list[MeetingNote]) -> None:
    meetings.read_note(*notes)


@stage("awareness", promises.waiting)
def read_remarks(remarks: list[Remark]) -> None:
    promises.read_batch(*remarks)
