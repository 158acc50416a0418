"""For tests that need rows on a page, but no history behind them."""

from concerns.models import Concern
from tests.console.helpers import queries_for
from tests.factories import WorkItemFactory


def open_concern(owner, state="waiting", **item):
    fields = {"owner": owner, "holder": owner, "topic": "overdue", "reason": "awaiting_answer", "state": state}
    concern = Concern.objects.create(item=WorkItemFactory(owner=owner, **item), **fields)
    concern.turns.create(person=owner, reason="overdue")
    return concern


def assert_fixed_queries(client, paths, grow):
    grow()
    # The first request of all also creates the policy.
    queries_for(client, paths[0])
    few = [queries_for(client, path) for path in paths]
    for _ in range(3):
        grow()
    assert [queries_for(client, path) for path in paths] == few
