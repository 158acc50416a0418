"""Erasing someone who has left. A nameless record stays in their place, because colleagues' history refers to it."""

import secrets
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _
from simple_history.models import HistoricalChanges

from concerns.models import Concern
from operations.scrubbers import scrubbers
from outreach.scrubbing import matters_involving
from people.models import ChannelBinding, Person
from people.models.person import stranger_id
from people.privacy import Leaver, forget_edits
from people.writing import add_person_event


class CannotErase(Exception):
    """The message says why, and what to do first."""


def check_erasure(person: Person) -> None:
    for scrubber in scrubbers().values():
        if objection := scrubber.objection(person):
            raise CannotErase(objection)


@transaction.atomic
def erase(person_id: str, *, by: str) -> int:
    """Returns how many open matters of colleagues involve them. Those keep their text; erasing again later takes it."""
    person = Person.objects.select_for_update().get(pk=person_id)
    check_erasure(person)
    accounts = _accounts(person)
    merged = [each["person_id"] for each in person.events.filter(kind="merged").values_list("content", flat=True)]
    ids = [person.pk, *merged, *(stranger_id(*account) for account in accounts)]
    still_open = matters_involving(person).exclude(state=Concern.State.CLOSED).count()
    open_ids = [open_id for channel, open_id in accounts if channel == "feishu"]
    leaver = Leaver(person, open_ids, new_username=f"erased-{secrets.token_hex(6)}")
    # From the top down, because what a higher app scrubs can leave traces in a lower one.
    for scrubber in reversed(scrubbers().values()):
        scrubber.erase(leaver)
    if person.user:
        _erase_login(person.user, leaver.new_username)
    _cut_links(person)
    _blank(person)
    # Last, because all the above leaves history of its own.
    _delete_history(ids)
    add_person_event(person.pk, "erased", source=by, content={})
    return still_open


def _accounts(person: Person) -> set[tuple[str, str]]:
    """Past ones too, unless they are someone else's now."""
    columns = ("channel", "channel_id")
    theirs = {
        *person.channel_bindings.values_list(*columns),
        *ChannelBinding.history.filter(person=person).values_list(*columns),
    }
    return theirs - set(ChannelBinding.objects.exclude(person=person).values_list(*columns))


def _erase_login(user: User, new_username: str) -> None:
    """It is kept without its name, as deleting it would take the record of its edits to other things along."""
    user.groups.clear()
    user.user_permissions.clear()
    nobody = User(pk=user.pk, username=new_username, is_active=False)
    nobody.set_unusable_password()
    nobody.save()


def _cut_links(person: Person) -> None:
    """What would go or be emptied if the record were deleted. Found by their keys, so that no new table is missed."""
    for relation in Person._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            table: Any = relation.related_model
            rows: QuerySet[Any] = table._base_manager.filter(**{relation.field.name: person})
            if relation.on_delete is models.CASCADE:
                rows.delete()
            elif relation.on_delete is models.SET_NULL:
                rows.update(**{relation.field.name: None})


def _blank(person: Person) -> None:
    with translation.override(settings.LANGUAGE_CODE):
        name = _("A former colleague")
    # The ladder of anyone who still reports to them climbs on through this record.
    manager = person.report_to if person.direct_reports.exists() else None
    Person(pk=person.pk, display_name=name, status=Person.Status.LEFT, report_to=manager).save(force_update=True)


def _delete_history(ids: list[str]) -> None:
    for model in apps.get_models():
        if issubclass(model, HistoricalChanges) and any(each.attname == "person_id" for each in model._meta.fields):
            model._base_manager.filter(person_id__in=ids).delete()
    forget_edits(Person, ids)
