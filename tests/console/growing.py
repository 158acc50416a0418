"""For tests that need rows on a page, but no history behind them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from concerns.models import Concern
from tests.factories import WorkItemFactory


def open_concern(owner, state="waiting", **item):
    fields = {"owner": owner, "holder": owner, "topic": "overdue", "reason": "awaiting_answer", "state": state}
    concern = Concern.objects.create(item=WorkItemFactory(owner=owner, **item), **fields)
    concern.turns.create(person=owner, reason="overdue")
    return concern


def assert_fixed_queries(client, paths, grow):
    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    grow()
    # The first request of all also creates the policy.
    count(paths[0])
    few = [count(path) for path in paths]
    for _ in range(3):
        grow()
    assert [count(path) for path in paths] == few
