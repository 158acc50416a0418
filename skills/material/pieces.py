"""Reading one thing that was sent. Each function raises SkillError, in words for the person, if it cannot."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from connectors import extracting, llm
from connectors.errors import MalformedEvent, ServiceError
from connectors.feishu import files, history, speech
from people.models import ChannelBinding
from skills import attachments
from skills.attachments import Attachment
from skills.kit import SkillError
from skills.models import Request

LARGEST_FILE = 20 * 1000 * 1000
PICTURE = re.compile(rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8)|(?P<webp>RIFF....WEBP)", re.DOTALL)
TALK_SPAN = timedelta(hours=24)
MOST_TALK = 150


def read(attachment: Attachment, request: Request) -> str:
    name = attachments.name_of(attachment)
    match attachment["kind"]:
        case "forward":
            with from_feishu(name):
                return as_lines(history.message(attachment["message_id"]), request)
        case "voice":
            return heard(attachment)
        case "file" | "image":
            return _read_file(name, attachments.fetch(attachment), request.text)
    raise _unknown_kind(name)


def heard(voice: Attachment) -> str:
    with from_feishu(attachments.name_of(voice)):
        if words := speech.recognise(attachments.fetch(voice)):
            return words
    raise SkillError(_("I could make out no words in the voice message."))


def talk(request: Request) -> str:
    """What the group, or the thread that it was asked in, has said of late."""
    asked = request.asked_in.content if request.asked_in else {}
    with from_feishu(_("this group's messages")):
        said = history.recent(request.group, asked.get("thread_id", ""), request.created_at - TALK_SPAN, MOST_TALK)
    return as_lines([each for each in said if each.message_id != asked.get("message_id")], request)


def as_lines(said: list[history.Said], request: Request) -> str:
    known = ChannelBinding.objects.filter(channel="feishu", channel_id__in={each.sender for each in said})
    names, zone = dict(known.values_list("channel_id", "person__display_name")), ZoneInfo(request.person.timezone)
    lines = []
    for each in said:
        others = [f"[{sent['name']}, not opened]" for sent in each.content.attachments if sent["kind"] != "forward"]
        if words := " ".join(filter(None, [each.content.text, *others])):
            who = names.get(each.sender, f"someone …{each.sender[-4:]}" if each.sender.startswith("ou_") else "a bot")
            lines.append(f"{each.at.astimezone(zone):%m-%d %H:%M} {who}: {words}")
    return "\n".join(lines)


@contextmanager
def from_feishu(name: str) -> Iterator[None]:
    try:
        yield
    except (ServiceError, MalformedEvent) as error:
        raise SkillError(_("I could not read %(name)s: %(error)s") % {"name": name, "error": error}) from error


def _read_file(name: str, data: bytes, question: str) -> str:
    picture = PICTURE.match(data)
    if len(data) > (largest := files.LARGEST_IMAGE if picture else LARGEST_FILE):
        message = _("I have not read %(name)s, which is over %(size)d MB.")
        raise SkillError(message % {"name": name, "size": largest // 1000_000})
    try:
        return llm.describe(data, f"image/{picture.lastgroup}", question) if picture else extracting.text_of(name, data)
    except llm.Rejected as error:
        raise SkillError(_("I have not read %(name)s: the model here takes no pictures.") % {"name": name}) from error
    except llm.ModelError as error:
        raise SkillError(_("I have not read %(name)s: the model did not answer.") % {"name": name}) from error
    except extracting.NotADocument as error:
        raise _unknown_kind(name) from error
    except extracting.Unreadable as error:
        message = _("I could not open %(name)s. It may be damaged, locked with a password, or too complex.")
        raise SkillError(message % {"name": name}) from error


def _unknown_kind(name: str) -> SkillError:
    message = _("I have not read %(name)s. I read pictures, PDF, Word, Excel, PowerPoint, CSV and text files.")
    return SkillError(message % {"name": name})
