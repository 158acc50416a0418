"""GitLab's users as accounts."""

import re
from collections.abc import Iterable

from connectors.gitlab.values import User
from facts.models import Account, Source
from facts.trackers.accounts import note_account

BOT = re.compile(
    r"(project|group)_\d+_bot.*|service_account_.*|.*[-_.]bot|.*\[bot\]|ghost|gitlabduo|renovate|dependabot",
    re.IGNORECASE,
)


def account_of(user: User | None) -> Account | None:
    if user is None or not (user.id or user.username):
        return None
    is_bot = bool(BOT.fullmatch(user.username))
    return note_account(Source.Kind.GITLAB, str(user.id or ""), user.username, user.name, looks_like_a_bot=is_bot)


def humans(users: Iterable[User | None]) -> list[Account]:
    return [account for user in users if (account := account_of(user)) and not account.is_bot]
