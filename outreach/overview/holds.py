"""Whose holds apply to a matter or a team (G7)."""

from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.models import Concern
from outreach.models import TeamHold
from outreach.policy import is_emergency
from people.models import Person, Policy
from people.org import team_of
from people.times import when


class Holds:
    """Those in force now. With none, which is usual, all questions together cost one query."""

    @cached_property
    def _teams(self) -> dict[TeamHold, set[str]]:
        holds = TeamHold.objects.filter(lifted_at=None, until__gt=timezone.now()).select_related("manager")
        return {hold: team_of(hold.manager) for hold in holds.order_by("-until", "pk")}

    @cached_property
    def _policy(self) -> Policy:
        return Policy.current()

    def on(self, concern: Concern, *also_with: str) -> list[TeamHold]:
        """Those over its owner or whoever it is with. The one that ends last comes first."""
        if not self._teams or concern.state in (Concern.State.CLOSED, Concern.State.BACKLOG):
            return []
        holds = [hold for hold, team in self._teams.items() if team & {concern.owner_id, concern.holder_id, *also_with}]
        return [] if holds and is_emergency(concern.item, self._policy) else holds

    def around(self, manager: Person) -> list[TeamHold]:
        """Those that cover any of this manager's team: their own, and those set above or beneath them."""
        theirs = team_of(manager) if self._teams else set()
        return [hold for hold, team in self._teams.items() if team & theirs]


def hold_line(hold: TeamHold, reader: Person) -> str:
    return _("%(name)s has put their team on hold until %(when)s.") % {
        "name": hold.manager,
        "when": when(hold.until, reader),
    }


def state_in_words(concern: Concern, holds: list[TeamHold]) -> str:
    """Nobody is about to be contacted while a hold lasts."""
    is_kept_back = holds and concern.state == Concern.State.CONTACTING
    return _("On hold") if is_kept_back else concern.get_state_display()
