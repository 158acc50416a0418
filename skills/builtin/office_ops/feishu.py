"""What the skills that speak as the Feishu app have in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from connectors.errors import MaybeTaken, ServiceError
from people.models import Person
from people.models.layers import Channel
from skills.kit import OutcomeUnknown, SkillError

NO_SCOPE = 99991672
THROTTLED = (99991400, 190004, 190005, 190010, 1254290, 1254291)


def open_id_of(person: Person) -> str:
    binding = person.channel_bindings.filter(channel=Channel.FEISHU).first()
    if binding is None:
        raise SkillError(_("I know no Feishu account for %(name)s.") % {"name": person})
    return binding.channel_id


def others(person: Person, person_ids: Iterable[str] | None) -> list[Person]:
    """Each once, by name, without the person themselves."""
    return list(Person.objects.filter(pk__in=person_ids or ()).exclude(pk=person.pk))


def listed(things: Iterable[object]) -> str:
    return pgettext("between the items of a list", ", ").join(map(str, things))


def check_length(what: str, text: str, most: int, is_required: bool = False) -> None:
    if is_required and not text.strip():
        raise SkillError(_("The %(what)s is empty.") % {"what": what})
    if len(text) > most:
        raise SkillError(_("The %(what)s can have %(most)d characters at most.") % {"what": what, "most": most})


@contextmanager
def asking_feishu() -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if error.code in THROTTLED:
            raise SkillError(_("Feishu is busy. Please try again in a minute.")) from error
        if error.code == NO_SCOPE:
            message = _("The Feishu app lacks a scope for this, which an admin has to add: %(error)s")
            raise SkillError(message % {"error": error}) from error
        raise SkillError(_("That did not work in Feishu: %(error)s") % {"error": error}) from error


@contextmanager
def writing_to_feishu() -> Iterator[None]:
    with asking_feishu():
        try:
            yield
        except MaybeTaken as error:
            raise OutcomeUnknown(_("Feishu gave no clear answer, so it may have been done.")) from error
