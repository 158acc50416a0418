"""Erasing someone who has left. A nameless record stays in their place, because colleagues' history refers to it."""

import json
import secrets
from typing import Any

from axes.models import AccessAttempt
from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import models, transaction
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Left, Replace
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework.authtoken.models import Token
from simple_history.models import HistoricalChanges

from concerns.lifecycle import open_concerns
from console.models import ApiToken
from console.retention.scrubbing import REMOVED
from console.retention.traces import remove_words
from facts.models import WorkItem
from facts.models.gitlab import GitLabUser
from outreach.models import Message
from people.models import ChannelBinding, ManagerNotes, Person, PersonEvent
from people.models.person import stranger_id
from people.writing import add_person_event
from skills.models import Request
from skills.models.store import StoreEvent

LONGEST_LABEL = 200


class CannotErase(Exception):
    """The message says why, and what to do first."""


def check_erasure(person: Person) -> None:
    if not person.has_left:
        raise CannotErase(_("Only someone who is marked as having left can be erased."))
    if WorkItem.objects.work().filter(owner=person, state=WorkItem.State.OPEN).exists():
        raise CannotErase(_("They still own open work. Hand it over or close it first."))
    is_busy = (
        open_concerns().filter(owner=person).exists()
        or Message.objects.filter(Q(recipient=person) | Q(sender=person), status__in=Message.IN_FLIGHT).exists()
        or person.requests.exclude(status=Request.Status.ENDED).exists()
    )
    if is_busy:
        raise CannotErase(_("A matter, message or request of theirs is still under way. Try again when it has ended."))


@transaction.atomic
def erase(person_id: str, *, by: str) -> int:
    """Returns how many open matters of colleagues involve them. Those keep their text; erasing again later takes it."""
    person = Person.objects.select_for_update().get(pk=person_id)
    check_erasure(person)
    accounts = _accounts(person)
    merged = [each["person_id"] for each in person.events.filter(kind="merged").values_list("content", flat=True)]
    ids = [person.pk, *merged, *(stranger_id(*account) for account in accounts)]
    still_open = remove_words(person, [open_id for channel, open_id in accounts if channel == "feishu"])
    if person.user:
        _erase_login(person.user, person.display_name)
    _forget_edits(GitLabUser, list(person.gitlab_users.values_list("pk", flat=True)))
    person.gitlab_users.update(username="", name="")
    _cut_links(person)
    _forget_name_in_labels(person.display_name)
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


def _erase_login(user: User, name: str) -> None:
    """It is kept without its name, as deleting it would take the record of its edits to other things along."""
    old, new = user.username, f"erased-{secrets.token_hex(6)}"
    ManagerNotes.objects.filter(updated_by=old).update(updated_by=new)
    ManagerNotes.history.filter(updated_by=old).update(updated_by=new)
    PersonEvent.objects.filter(source=old).update(source=new)
    has_namesake = Person.objects.filter(display_name=name).count() > 1
    StoreEvent.objects.filter(by__in=[old] if has_namesake else [old, name]).update(by=new)
    AccessAttempt.objects.filter(username=old).delete()
    Token.objects.filter(user=user).delete()
    for model in (User, ApiToken):
        _forget_edits(model, [user.pk])
    user.groups.clear()
    user.user_permissions.clear()
    nobody = User(pk=user.pk, username=new, is_active=False)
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
    _forget_edits(Person, ids)


def _forget_name_in_labels(name: str) -> None:
    """Other rows are labelled with a person's name too: a schedule, a hold, a stop on a colleague's ladder."""
    LogEntry.objects.update(
        object_repr=Left(Replace("object_repr", Value(name), Value(REMOVED)), LONGEST_LABEL),
        change_message=Replace(
            "change_message", Value(json.dumps(name)[1:-1]), Value(REMOVED), output_field=TextField()
        ),
    )


def _forget_edits(model: type[models.Model], ids: list[Any]) -> None:
    """The admin's log keeps the name that a row had when it was edited."""
    kind = ContentType.objects.get_for_model(model, for_concrete_model=False)
    LogEntry.objects.filter(content_type=kind, object_id__in=[str(each) for each in ids]).delete()
