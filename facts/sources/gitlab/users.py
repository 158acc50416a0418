"""Whose a GitLab account is. It is known by its id, then its username, and never by its display name."""

import re
from collections.abc import Iterable

from django.db import transaction

from connectors.gitlab.values import User
from facts.log import storable_text
from facts.models.gitlab import GitLabUser
from people.models import Person

BOT = re.compile(
    r"(project|group)_\d+_bot.*|service_account_.*|.*[-_.]bot|.*\[bot\]|ghost|gitlabduo|renovate|dependabot",
    re.IGNORECASE,
)


@transaction.atomic
def account_of(user: User | None) -> GitLabUser | None:
    """It is stored at first sight, so that an admin can bind it."""
    if user is None or not (user.id or user.username):
        return None
    username, name = storable_text(user.username)[:255], storable_text(user.name)[:255]
    namesakes = GitLabUser.objects.filter(username__iexact=username)
    if user.id:
        account = GitLabUser.objects.get_or_create(gitlab_id=user.id)[0]
    else:
        account = namesakes.order_by("pk").last() or GitLabUser()
    if username and not account.username:
        # An admin, or an old webhook, may have given us this username before we knew its id.
        earlier = namesakes.filter(gitlab_id=None).first()
        account.person = account.person or (earlier.person if earlier else _listed_as(username))
        account.is_bot = account.is_bot or (earlier.is_bot if earlier else bool(BOT.fullmatch(username)))
        account.username, account.name = username, name
        namesakes.filter(gitlab_id=None).delete()
        account.save()
    elif username and (account.username, account.name) != (username, name):
        account.username, account.name = username, name
        account.save(update_fields=["username", "name"])
    return account


def humans(users: Iterable[User | None]) -> list[GitLabUser]:
    return [account for user in users if (account := account_of(user)) and not account.is_bot]


def _listed_as(username: str) -> Person | None:
    listed = Person.objects.filter(external_ids__gitlab__iexact=username)[:2]
    return listed[0] if len(listed) == 1 else None
