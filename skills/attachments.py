"""What people send besides words. The bytes stay with Feishu, and are fetched for the request that needs them."""

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu import files
from facts.models import Fact
from people.models import Person
from skills.kit import SkillError
from skills.models import Request, Run
from skills.trust import CONVERSATION

# It has a `kind`, a `key`, a `name` and a `message_id`.
Attachment = dict[str, str]

FILES = ("file", "image", "video")


def of(fact: Fact | None) -> list[Attachment]:
    content = fact.content if fact else {}
    if one := content.get("attachment"):
        # As release 0.1 stored it.
        return [{"kind": "image" if one["is_image"] else "file", **one}]
    return [each | {"message_id": content["message_id"]} for each in content.get("attachments", ())]


def name_of(attachment: Attachment) -> str:
    unnamed = {"image": _("the picture"), "voice": _("the voice message"), "forward": _("the forwarded messages")}
    return unnamed.get(attachment["kind"], attachment["name"])


def recently_sent(person: Person) -> QuerySet[Fact]:
    said = person.facts.filter(fact_type=Fact.Type.MESSAGE, occurred_at__gte=timezone.now() - CONVERSATION)
    return said.filter(Q(content__has_key="attachment") | Q(content__has_key="attachments")).order_by("pk")


def meant_by(request: Request) -> tuple[str, bytes] | None:
    """The name and content of the file in the request's own message, or that it quotes, or else the last one sent."""
    quoted = request.asked_in and request.asked_in.content.get("parent_id")
    pointed_to = request.person.facts.filter(key=f"feishu:{quoted}") if quoted else []
    for fact in [request.asked_in, *pointed_to, *recently_sent(request.person).reverse()]:
        if sent := [each for each in of(fact) if each["kind"] in FILES]:
            if len(sent) > 1:
                raise SkillError(_("That message has several files, and I can use one. Please send it by itself."))
            return sent[0]["name"], fetch(sent[0])
    return None


def fetch(attachment: Attachment) -> bytes:
    try:
        return files.download(attachment["message_id"], attachment["key"], attachment["kind"] == "image")
    except ServiceError as error:
        message = _("I could not fetch %(name)s from Feishu: %(error)s")
        raise SkillError(message % {"name": name_of(attachment), "error": error}) from error


def not_used(attachments: list[Attachment]) -> str:
    return _("I have not read or passed on: %(names)s") % {"names": ", ".join(dict.fromkeys(map(name_of, attachments)))}


def left_out(request: Request) -> list[str]:
    """A line for whatever came with a request and was neither read in full nor used by a skill."""
    sent = of(request.asked_in) if request.material is None else []
    troubled = [piece for piece in request.material or () if piece["trouble"]]
    if not (sent or troubled):
        return []
    used = "\n".join(f"{run.details}\n{run.result}" for run in request.runs.exclude(status=Run.Status.FAILED))
    unused = [each for each in sent if each["name"] not in used]
    return [not_used(unused)] if unused else [piece["trouble"] for piece in troubled if piece["name"] not in used]
