"""What task lists and Bitable tables have in common."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from facts.models import WorkItem
from facts.sources.health import SourceError
from people.models import ChannelBinding, Person
from people.models.layers import Channel

SCOPE_MISSING = 99991672


class Roster:
    """Everyone who has a Feishu account, read once for a whole poll."""

    def __init__(self) -> None:
        bindings = ChannelBinding.objects.filter(channel=Channel.FEISHU).select_related("person")
        self._people = {binding.channel_id: binding.person for binding in bindings}

    def person(self, open_id: str | None) -> Person | None:
        return self._people.get(open_id or "")

    def people(self, open_ids: Iterable[str]) -> list[Person]:
        return [person for open_id in open_ids if (person := self.person(open_id))]


def choose_owner(candidates: Sequence[Person], known: WorkItem | None) -> Person | None:
    """The first who still works here. Whoever has the item keeps it, since a new owner starts a new ladder."""
    present = [person for person in candidates if person.status == Person.Status.ACTIVE] or candidates
    keeper = next((person for person in present if known and person.pk == known.owner_id), None)
    return keeper or next(iter(present), None)


@contextmanager
def explained(scope: str, advice: Mapping[int, str] | None = None) -> Iterator[None]:
    """Turn the refusals that an admin can mend into what to do about them."""
    try:
        yield
    except ServiceError as error:
        no_scope = _("The app lacks the scope %(scope)s. Add it, then publish a new version of the app.")
        known = {SCOPE_MISSING: no_scope % {"scope": scope}, **(advice or {})}
        if error.code not in known:
            raise
        raise SourceError(f"{known[error.code]} ({error.code})") from error
