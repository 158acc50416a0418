from django.core.files.uploadedfile import SimpleUploadedFile

from concerns.backtest.trials import WAITS
from people.models import Policy
from tests.concerns.test_backtest import HISTORY
from tests.console.helpers import overdue, text_of
from tests.waiting import wait


def play(client, history=None, **settings):
    file = {"history": SimpleUploadedFile("history.csv", history.encode())} if history else {}
    waits = {name: getattr(Policy(), name) for name in WAITS}
    return text_of(client.post("/outreach/charts/backtest/", waits | settings | file))


def test_an_admin_tries_settings_on_a_file_and_none_is_saved(world, login):
    admin = login(is_superuser=True)
    page = play(admin, HISTORY, notice_quiet="on", brief_at="09:30")

    assert "9 events on 4 items" in page
    assert "As set 50% 2/4" in page
    assert (Policy.current().notice_quiet, Policy.current().brief_at) == (False, None)
    assert "Row 9: event “<b>”" in play(admin, HISTORY.replace("assigned", "<b>"))


def test_with_no_file_it_plays_what_is_recorded(world, login):
    admin = login(is_superuser=True)
    assert "No work has been recorded yet" in play(admin)

    overdue(world)
    wait(world, hours=8)
    assert "As set 1.00 at most 1" in play(admin)
