import io
import json
import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from concerns.backtest.reading import HistoryError, read_history
from concerns.backtest.trials import backtest
from concerns.models import Concern
from facts.history import Event
from people.models import Policy
from people.worktime import WorkingTime
from tests.story import at, overdue

BEIJING = ZoneInfo("Asia/Shanghai")
ALL_ON = ("--set", "notice_quiet=true", "--set", "brief_at=09:30")
HISTORY = """\
at,item,event,person,kind,due,priority,project
2026-03-02T10:00:00+08:00,工单,opened,张三,task,,normal,星河
2026-03-02T10:00:00+08:00,报告,opened,王五,task,2026-03-13,high,星河
2026-03-02T11:00:00+08:00,评审,opened,王五,merge_request,,normal,
2026-03-02T11:00:00+08:00,外包,opened,,task,,normal,
2026-03-03T11:00:00+08:00,外包,waiting,,,,,
2026-03-04T15:00:00+08:00,评审,activity,张三,,,,
2026-03-05T15:00:00+08:00,评审,done,,,,,
2026-03-17T10:00:00+08:00,报告,assigned,张三,,,,
2026-03-20T10:00:00+08:00,工单,done,,,,,
"""


@pytest.fixture
def run(db, tmp_path, monkeypatch):
    monkeypatch.setattr("qinghai.management.commands.backtest.prepare_database", lambda: None)

    def run(history, *arguments):
        file, out, printed = tmp_path / "history.csv", tmp_path / "notices.jsonl", io.StringIO()
        file.write_text(history or "", encoding="utf-8")
        call_command("backtest", *([file] if history else []), "--out", out, *arguments, stdout=printed)
        notices = map(json.loads, out.read_text(encoding="utf-8").splitlines())
        return [f"{each['at'][8:16]} {each['item']} {each['rule']}" for each in notices], printed.getvalue()

    return run


def as_set(printed, title):
    return next(line for line in printed.splitlines() if line.startswith(title))[46:66].strip()


def test_it_says_when_each_rule_first_held_and_how_well_that_went(run):
    with CaptureQueriesContext(connection) as queries:
        notices, printed = run(HISTORY, *ALL_ON)

    assert notices == [
        *("04T11:00 评审 N2", "09T10:00 工单 N10", "12T09:30 报告 B1", "16T11:00 报告 N1", "17T10:00 报告 N1")
    ]
    assert as_set(printed, "Needless asks") == "50% (2/4)"
    assert as_set(printed, "Stalls caught") == as_set(printed, "Late work foreseen") == "100% (1/1)"
    assert all(each["sql"].lstrip().startswith("SELECT") for each in queries)


def test_it_goes_by_the_stored_settings_unless_told_otherwise(run):
    Policy.objects.create(pk=1, notice_reviews=False)
    assert run(HISTORY, "--set", "overdue_grace_hours=1")[0] == ["16T10:00 报告 N1", "17T10:00 报告 N1"]
    assert Policy.current().overdue_grace_hours == 2


def test_with_no_file_it_finds_in_the_record_what_the_product_found(world, run):
    world.policy(notice_quiet=True, quiet_hours=15, mode="draft")
    overdue(world)
    world.item("T2", title="工单", owner="wang")
    world.run_until(at("16 15:00"))
    world.item("T1", due="2026-03-17 10:00")
    world.run_until(at("18 12:00"))

    opened = Concern.objects.order_by("opened_at").values_list("opened_at", "item")
    assert [each.rsplit(" ", 1)[0] for each in run(None)[0]] == [
        f"{moment.astimezone(BEIJING):%dT%H:%M} {item}" for moment, item in opened
    ]
    assert len(opened) == 3


def test_no_notice_rests_on_anything_later_than_itself():
    chance, start, events = random.Random(1), at("02 09:00"), []
    for n in range(40):
        moment = start + timedelta(hours=chance.uniform(0, 300))
        due = chance.choice([None, moment + timedelta(days=chance.uniform(1, 9))])
        events.append(
            Event(moment, f"T{n}", "opened", "a", chance.choice(["task", "merge_request"]), due, "normal", "")
        )
        for what in [*chance.choices(["activity", "assigned", "waiting", "resumed"], k=4), "done"]:
            moment += timedelta(hours=chance.expovariate(1 / 90))
            events.append(Event(moment, f"T{n}", what, chance.choice("abc"), "", None, "", ""))
    events.sort(key=lambda each: each.at)
    policy = Policy(notice_quiet=True, brief_at=start.time())

    def notices(until):
        known = [each for each in events if each.at < until]
        return backtest(known, policy, lambda person: WorkingTime(), until).as_set.notices

    everything = notices(events[-1].at)
    assert {each.rule for each in everything} == {"N1", "N2", "N10", "B1"}
    for cut in (at("10 12:00"), at("17 15:00"), at("25 09:00")):
        assert notices(cut) == [each for each in everything if each.at < cut]


@pytest.mark.parametrize(
    "saved",
    [
        "清海历史\r\n\r\nAt ;Item;Event;Due\r\n2026/3/2 10:00;T1;Opened;2026/3/13\r\n;;;\r\n".encode("gbk"),
        "at\titem\tevent\tdue\n3/2/2026 10:00 AM\tT1\topened\t3/13/2026\n".encode("utf-16"),
        "at,item,event,due\n02.03.2026 10:00,T1,opened,13.03.2026\n".encode("utf-8-sig"),
        "at,item,event,due\n2026年3月2日 10:00,T1,opened,2026年3月13日\n".encode(),
        b"at,item,event,due\n46083.4166666667,T1,opened,46094\n",
    ],
)
def test_a_history_saved_from_a_spreadsheet_reads_like_a_clean_one(saved):
    (event,) = read_history(saved, BEIJING)
    assert (event.at, event.item, event.due) == (datetime(2026, 3, 2, 2, tzinfo=UTC), "T1", date(2026, 3, 13))


def test_a_workbook_keeps_a_day_a_day():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["at", "item", "event", "due"])
    book.active.append([at("02 10:00").replace(tzinfo=None), 7, "opened", date(2026, 3, 13)])
    book.save(file)
    (event,) = read_history(file.getvalue(), BEIJING)
    assert (event.at, event.item, event.due) == (at("02 10:00"), "7", date(2026, 3, 13))


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("tomorrow,T2,opened", "not a time"),
        ("10:00,T2,opened", "not a time"),
        ("2026-03-03 10:00 CST,T2,opened", "not a time"),
        ("4/3/2026 10:00,T2,opened", "day cannot be told from the month"),
        ("0026-03-03 10:00,T2,opened", "year"),
        ("2026-03-03 10:00,T1,finished", "must be one of"),
        ("2026-03-03 10:00,T2,done", "no “opened” event"),
        ("2026-03-03 10:00,,done", "empty: item"),
        ("2026-03-03 10:00,T1,done,extra", "more cells"),
    ],
)
def test_a_bad_row_is_named(run, row, says):
    with pytest.raises(CommandError, match=f"Row 3: .*{says}"):
        run(f"at,item,event\n2026-03-02 10:00,T1,opened\n{row}\n")


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", b"at,item,event\n", b"PK\x03\x04broken"])
def test_what_is_no_history_is_refused(data):
    with pytest.raises(HistoryError):
        read_history(data, BEIJING)


@pytest.mark.parametrize(
    "arguments", [("--set", "quiet_hours=-1"), ("--set", "quiet=5"), ("--set", "quiet_hours"), ("--timezone", "Mars")]
)
def test_a_bad_setting_is_named(run, arguments):
    with pytest.raises(CommandError, match=f"{arguments[0]} {arguments[1].partition('=')[0]}:"):
        run(HISTORY, *arguments)
