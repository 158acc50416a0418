"""A voice message counts as typed, but for this: it may be misheard, so what it asks to send or change is confirmed."""

from django.db import transaction
from django.utils.translation import gettext as _

from facts import inbox
from facts.log import storable_text
from facts.models import Fact
from outreach import chat
from skills import attachments
from skills.kit import SkillError
from skills.material.pieces import heard


def put_into_words(fact: Fact) -> bool:
    """Give the fact its text. False if it was a voice message that could not be read, and they have been told so."""
    voice = [each for each in attachments.of(fact) if each["kind"] == "voice"]
    if fact.content["text"] or not voice:
        return True
    try:
        # Nobody can say a slash, so it would be the recognition's doing.
        words = storable_text(heard(voice[0])).lstrip("/／")
    except SkillError as error:
        with transaction.atomic():
            if inbox.take(fact):
                chat.say(fact, f"{error}\n" + _("Please type it instead."))
        return False
    fact.content = fact.content | {"text": words, "attachments": [], "is_spoken": True}
    Fact.objects.filter(pk=fact.pk).update(content=fact.content)
    return True
