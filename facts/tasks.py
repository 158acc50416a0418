"""Polling sources, and reading what people said in meetings and watched groups."""

from facts.awareness import meetings, promises
from facts.models import Source
from facts.models.awareness import MeetingNote, Remark
from facts.sources import polling
from stages.registry import stage


@stage("sources", lambda: Source.objects.filter(is_enabled=True), threads=2)
def poll(sources: list[Source]) -> None:
    polling.poll(*sources)


@stage("meetings", MeetingNote.objects.all)
def read_meeting_notes(notes: list[MeetingNote]) -> None:
    meetings.read_note(*notes)


@stage("awareness", promises.waiting)
def read_remarks(remarks: list[Remark]) -> None:
    promises.read_batch(*remarks)
