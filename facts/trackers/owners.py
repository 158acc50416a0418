"""Who has to act, among the people that Feishu names."""

from collections.abc import Iterable, Sequence

from facts.models import WorkItem
from people.models import ChannelBinding, Person
from people.models.layers import Channel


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
