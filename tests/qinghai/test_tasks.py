from dataclasses import replace
from datetime import timedelta

from django.db import ProgrammingError
from django.utils import timezone

from concerns.waking import look_again_for
from facts.models import Source
from people.models import Change
from stages import runner, tasks
from stages.registry import stages
from stages.stage import Stage
from tests.story import at, concern, overdue


def test_a_failing_row_is_put_off_and_holds_up_none_behind_it(db, monkeypatch, caplog):
    monkeypatch.setattr(runner, "HAND_ON_SECONDS", 600)
    monkeypatch.setitem(stages(), "changes", replace(stages()["changes"], handle=lambda row: 1 / 0))
    Change.objects.bulk_create([Change(), Change()])
    for _ in range(2):
        tasks.work("changes")
        assert caplog.text.count("A row of the changes stage failed") == 2
    assert Change.objects.count() == 2


def test_a_stage_that_cannot_claim_waits_for_the_next_sweep(db, monkeypatch, caplog):
    def claim(stage):
        raise ProgrammingError

    monkeypatch.setattr(Stage, "claim", claim)
    Change.objects.create()
    tasks.work("changes")
    assert caplog.text.count("A row of the changes stage failed") == 1


def test_a_stage_with_all_its_threads_busy_takes_no_more(db):
    Change.objects.create()
    with runner.desks()["changes"].slots:
        tasks.work("changes")
    assert stages()["changes"].has_work()


def test_a_routine_poll_has_no_concern_looked_at_again(world):
    Source.objects.create(name="请假", kind="leave")
    world.settle()
    Source.objects.update(due_at=timezone.now())

    assert stages()["sources"].step()
    assert not Change.objects.exists()


def test_a_run_of_changes_lets_every_concern_have_its_turn(world, time_machine):
    overdue(world)
    overdue(world, "T2", owner="wang")
    world.run_until(at("16 13:00"))
    looked_at = []
    for second in range(2):
        time_machine.move_to((at("16 13:00") + timedelta(seconds=second)).timestamp(), tick=False)
        look_again_for(None)
        replace(stages()["timers"], handle=looked_at.extend, batch=1).step()

    assert looked_at == [concern(), concern("T2")]


def test_every_stages_rows_are_numbered_as_a_lease_needs():
    keys = [each.rows().model._meta.pk for each in stages().values()]

    assert {getattr(key, "target_field", key).get_internal_type() for key in keys} == {"BigAutoField"}
