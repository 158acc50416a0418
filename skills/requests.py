"""The life of a request. A person's requests take turns, and every change is made under the lock on that person."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors import llm
from facts.log import storable_text
from facts.models import Fact
from outreach import chat, streams
from outreach.models import Message
from outreach.snapshot import lock_recipient
from skills import attachments
from skills.commands.reading import SLASH
from skills.models import Choice, Request
from stages.nudges import nudge

Status = Request.Status

PROGRESS_AFTER = timedelta(seconds=5)


class Overtaken(Exception):
    """The request was stopped, or another worker took it further, while this step was being worked out."""


@transaction.atomic
def start_request(fact: Fact, text: str, *, is_scheduled: bool = False) -> Request:
    assert fact.person_id
    person = lock_recipient(fact.person_id)
    # We put these into names such as error.log so that Feishu makes no link of them, and people paste them back.
    text = text.replace("\N{ZERO WIDTH SPACE}", "")
    may_use_model = llm.is_configured() and not SLASH.fullmatch(text)
    said = {"text": text, "group": fact.content.get("group", ""), "mentions": fact.content.get("mentions", {})}
    request = person.requests.create(
        fact=fact, asked_in=fact, is_scheduled=is_scheduled, may_use_model=may_use_model, **said
    )
    _next_turn(request)
    return request


@contextmanager
def stepping(request: Request) -> Iterator[None]:
    """Commit one step, worked out beforehand. Unless the block says otherwise, the next is due at once."""
    with transaction.atomic():
        lock_recipient(request.person_id)
        worked_from = request.step
        request.refresh_from_db()
        if request.step != worked_from:
            raise Overtaken
        request.due_at = timezone.now()
        yield
        save(request)


def answer(request: Request, text: str, is_private: bool = False) -> None:
    """A last step that only says something."""
    with stepping(request):
        if is_private:
            keep_private(request)
        end(request, text)


def save(request: Request, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(request, name, value)
    request.step += 1
    request.save()


def pause(request: Request, until: datetime | None = None) -> None:
    """Wait for the person, who can ask for other things meanwhile."""
    _leave_turn(request, Status.PAUSED, until)


def resume(request: Request) -> None:
    if request.status == Status.ACTIVE:
        save(request, due_at=timezone.now())
        nudge()
    elif request.status == Status.PAUSED:
        save(request, status=Status.QUEUED, due_at=None)
        _next_turn(request)


def end(request: Request, text: str = "") -> None:
    """The text is said to the person, and remembered."""
    if text:
        text = "\n\n".join([text, *attachments.left_out(request)])
        tell(request, text)
        request.answer = storable_text(text)
    if choice := Choice.objects.filter(request=request).first():
        close_list(choice, _("This list is closed, and I have not gone on."))
    _leave_turn(request, Status.ENDED, None)


def end_in_the_models_words(request: Request, words: str) -> None:
    notes = attachments.left_out(request)
    if not close_stream(request, words, notes):
        chat.answer(request.fact, words, notes, place_of(request))
    request.answer = storable_text("\n\n".join([words, *notes]))
    end(request)


def close_stream(request: Request, words: str, notes: Sequence[str] = ()) -> bool:
    """Whether the person will see these words on a card that has been growing."""
    stream, request.stream = request.stream, None
    return bool(stream and streams.finish(stream, words, notes))


def close_list(choice: Choice, text: str) -> None:
    if choice.card:
        chat.rewrite(choice.card, text)
    choice.delete()


def tell(request: Request, text: str, buttons: Sequence[chat.Button] = ()) -> Message:
    if buttons and request.is_scheduled:
        keep_private(request)
    return chat.say(request.fact, text, buttons, place_of(request))


def place_of(request: Request) -> chat.Place:
    if request.is_private or not request.group:
        return chat.OWN_CHAT
    return replace(chat.Place.of(request.asked_in or request.fact), group=request.group)


def keep_private(request: Request) -> None:
    """From here on the person alone hears of it, and the group is told so once."""
    if request.group and not request.is_private:
        note = _("%(name)s, I will answer you in our own chat.") % {"name": request.person}
        chat.say(request.fact, note, group=place_of(request))
    save(request, is_private=True)


def _leave_turn(request: Request, status: Request.Status, due_at: datetime | None) -> None:
    close_stream(request, _("I did not finish this answer."))
    if request.progress:
        chat.rewrite(request.progress, _("No longer in progress."))
    save(request, status=status, due_at=due_at, progress=None, progress_at=None)
    _next_turn(request)


def _next_turn(beside: Request) -> None:
    theirs = Request.objects.filter(person=beside.person_id, may_use_model=beside.may_use_model)
    if not theirs.filter(status=Status.ACTIVE).exists() and (request := theirs.filter(status=Status.QUEUED).first()):
        now = timezone.now()
        save(request, status=Status.ACTIVE, due_at=now, progress_at=progress_time(request))
    nudge()


def progress_time(request: Request) -> datetime | None:
    """Nobody is watching a scheduled request."""
    return None if request.is_scheduled else timezone.now() + PROGRESS_AFTER
