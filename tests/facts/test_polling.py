import pytest

from sandbox.bench.polling import TRACKERS, add_owners, measure, pointed_at
from sandbox.gitlab import GitLabStandIn


@pytest.mark.parametrize("rows", [20, 60])
@pytest.mark.parametrize(("kind", "queries"), [("Task list", 15), ("Bitable", 18), ("Approvals", 13), ("GitLab", 11)])
def test_an_unchanged_page_costs_the_same_few_queries_however_full(feishu, kind, queries, rows):
    with GitLabStandIn() as gitlab, pointed_at(feishu, gitlab):
        add_owners()
        source = TRACKERS[kind][0](feishu, gitlab, rows)
        measure(source)

        assert source.items.exclude(owner=None).count() == rows
        assert measure(source, is_unchanged=True).queries == queries
