"""Whose an outside account is. It is known by its id, then its username, and never by its display name."""

from django.db import transaction

from facts.log import storable_text
from facts.models import Account
from people.models import Person


@transaction.atomic
def note_account(service: str, external_id: str, username: str, name: str, *, looks_like_a_bot: bool) -> Account:
    """It is stored at first sight, so that an admin can bind it. Either the id or the username may be empty."""
    username, name = storable_text(username)[:255], storable_text(name)[:255]
    namesakes = Account.objects.filter(service=service, username__iexact=username)
    if external_id:
        account = Account.objects.get_or_create(service=service, external_id=external_id)[0]
    else:
        account = namesakes.order_by("pk").last() or Account(service=service)
    if account.is_erased:
        return account
    if username and not account.username:
        # An admin, or an old webhook, may have given us this username before we knew its id.
        earlier = namesakes.filter(external_id="").first()
        account.person = account.person or (earlier.person if earlier else _listed_as(service, username))
        account.is_bot = account.is_bot or (earlier.is_bot if earlier else looks_like_a_bot)
        account.username, account.name = username, name
        namesakes.filter(external_id="").delete()
        account.save()
    elif username and (account.username, account.name) != (username, name):
        account.username, account.name = username, name
        account.save(update_fields=["username", "name"])
    return account


def _listed_as(service: str, username: str) -> Person | None:
    listed = Person.objects.filter(**{f"external_ids__{service}__iexact": username})[:2]
    return listed[0] if len(listed) == 1 else None
