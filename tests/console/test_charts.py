import pytest

from tests.console.helpers import asked, overdue, queries_for, text_of
from tests.waiting import wait


@pytest.mark.slow
def test_charts_count_what_happened_and_name_nobody(world, hr):
    assert "Nothing has needed following up yet." in text_of(hr.get("/outreach/charts/"))
    asked(world, "T1")
    when_small = queries_for(hr, "/outreach/charts/")
    world.press("zhang", None, "useful")
    world.press("zhang", "T1", "done")
    overdue(world, "T2")
    overdue(world, "T3", owner="zhao")
    overdue(world, "T4", owner="wang", title="裁员名单")
    wait(world, hours=9)
    world.press("zhao", None, "not_useful")
    world.item("T3", state="done")
    page = text_of(hr.get("/outreach/charts/"))

    assert "Matters that got an answer 33% 1 of 3" in page
    assert "Matters that were escalated 67% 2 of 3" in page
    assert "Rated cards found useful 50% 1 of 2" in page
    assert "The median is 4.6 hours. Under 4 hours 1 50% 4 to 24 hours 1 50% 1 to 3 days 0 0%" in page
    assert "1 card 2 50% 2 cards 1 25% 3 cards 1 25%" in page
    assert "so that several matters can share one card. 7" in page
    assert not any(name in page for name in ("张三", "赵六", "李雷"))
    assert queries_for(hr, "/outreach/charts/") == when_small
    assert "escalated 100% 1 of 1" in text_of(hr.get("/outreach/charts/?owner=赵六"))
