"""Files that people send to the bot. They stay with Feishu until a skill needs one."""

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu import files
from facts.models import Fact
from people.models import Person
from skills.kit import SkillError
from skills.trust import CONVERSATION


def latest(person: Person) -> tuple[str, bytes] | None:
    """The name and content of the last file that they sent in this conversation."""
    said = person.facts.filter(fact_type=Fact.Type.MESSAGE, occurred_at__gte=timezone.now() - CONVERSATION)
    if (fact := said.filter(content__has_key="attachment").last()) is None:
        return None
    sent = fact.content["attachment"]
    try:
        return sent["name"], files.download(sent["message_id"], sent["key"], sent["is_image"])
    except ServiceError as error:
        message = _("I could not fetch %(name)s from Feishu: %(error)s")
        raise SkillError(message % {"name": sent["name"], "error": error}) from error
