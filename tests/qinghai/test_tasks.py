from dataclasses import replace

from people.models import Change
from qinghai import tasks
from qinghai.pipeline import STAGES


def test_a_failing_row_gives_its_slot_back_and_waits_out_its_lease(db, monkeypatch, caplog):
    monkeypatch.setitem(STAGES, "changes", replace(STAGES["changes"], handle=lambda row: 1 / 0))
    Change.objects.bulk_create([Change(), Change()])
    for _ in range(3):
        tasks.work("changes")
    assert caplog.text.count("A row of the changes stage failed") == 2
    assert Change.objects.count() == 2


def test_a_stage_with_all_its_threads_busy_takes_no_more(db):
    Change.objects.create()
    with tasks.SLOTS["changes"]:
        tasks.work("changes")
    assert STAGES["changes"].due_rows().exists()
