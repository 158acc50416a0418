import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils import timezone, translation
from tqdm import tqdm

from concerns.backtest.reading import HistoryError, read_history
from concerns.backtest.replay import HoursOf, Notice
from concerns.backtest.summary import measures
from concerns.backtest.trials import WAITS, Backtest, backtest
from console.api.serializers import PolicySerializer
from facts.history import Event, replay
from people.calendar import Calendar, company_calendar
from people.models import Policy
from people.worktime import Timetable, company_hours
from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Show what the rules would have noticed in a history of work. Nothing is stored or sent."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("history", nargs="?", type=Path, help="CSV or xlsx; without it, what Qinghai has recorded")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write each notice as a line of JSON")
        parser.add_argument("--timezone", metavar="ZONE", help=f"where the file's people work ({settings.TIME_ZONE})")
        parser.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", dest="changes", help="try another setting"
        )

    @translation.override("en")
    def handle(self, *args: Any, history: Path | None, out: Path | None, changes: list[str], **options: Any) -> None:
        if out and history and out.resolve() == history.resolve():
            raise CommandError("--out names the history itself, which would be overwritten.")
        zone = _zone(options["timezone"] or settings.TIME_ZONE)
        # An empty data folder stays empty.
        if has_data := Policy._meta.db_table in connection.introspection.table_names():
            prepare_database()
        policy = _changed((has_data and Policy.objects.first()) or Policy(), changes)
        events, hours_of, end = _from_file(history, policy, zone, has_data) if history else _recorded(policy, has_data)
        if not events:
            self.stdout.write("No work has been recorded yet. Connect a source, or give a history file.")
            self._write(out, [], zone)
            return
        with tqdm(total=len(events), unit="event", leave=False) as progress:
            result = backtest(events, policy, hours_of, end, progress.update)
        self._write(out, result.as_set.notices, zone)
        self.stdout.write("\n".join(_report(result, zone)))

    def _write(self, out: Path | None, notices: list[Notice], zone: ZoneInfo) -> None:
        rows = ({"at": each.at.astimezone(zone).isoformat(), "item": each.item, "rule": each.rule} for each in notices)
        try:
            if out:
                out.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
        except OSError as error:
            raise CommandError(f"{out} cannot be written: {error.strerror}.") from None


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CommandError(f"--timezone {name}: there is no such zone. Give one like Asia/Shanghai or UTC.") from None


def _changed(policy: Policy, changes: list[str]) -> Policy:
    """Checked as the API checks them, and never saved."""
    if bad := [each for each in changes if "=" not in each]:
        raise CommandError(f"--set {bad[0]}: give it as NAME=VALUE.")
    given = {name.strip(): value.strip() or None for name, _sign, value in (each.partition("=") for each in changes)}
    if idle := given.keys() & {"live_departments", "sensitive_recipient"}:
        raise CommandError(f"--set {idle.pop()}: it has no bearing on a backtest.")
    serializer = PolicySerializer(policy, data=given, partial=True)
    if not serializer.is_valid():
        raise CommandError(" ".join(f"--set {name}: {why[0]}" for name, why in serializer.errors.items()))
    for name, value in serializer.validated_data.items():
        setattr(policy, name, value)
    try:
        policy.clean()
    except ValidationError as error:
        raise CommandError(f"--set: {error.messages[0]}") from None
    return policy


def _from_file(path: Path, policy: Policy, zone: ZoneInfo, has_data: bool) -> tuple[list[Event], HoursOf, datetime]:
    try:
        events = read_history(path.read_bytes(), zone)
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
    except HistoryError as error:
        raise CommandError(f"{path}: {error}") from None
    calendar = company_calendar(policy) if has_data else Calendar(policy.calendar)
    hours = replace(company_hours(policy, calendar), zone=zone)
    return events, lambda person: hours, events[-1].at


def _recorded(policy: Policy, has_data: bool) -> tuple[list[Event], HoursOf, datetime]:
    if not has_data:
        return [], lambda person: company_hours(policy, Calendar()), timezone.now()
    return list(replay()), Timetable(policy).of, timezone.now()


def _report(result: Backtest, zone: ZoneInfo) -> Iterator[str]:
    def row(title: str, cells: list[str]) -> str:
        return f"{title:<26}" + "".join(f"{cell:>20}" for cell in cells)

    first, last, trials = result.first.astimezone(zone), result.last.astimezone(zone), result.trials
    yield f"{result.events:,} events on {result.items:,} items, from {first:%Y-%m-%d} to {last:%Y-%m-%d}"
    by_rule = Counter(each.rule for each in result.as_set.notices).most_common()
    yield f"Notices: {', '.join(f'{count:,} by {rule}' for rule, count in by_rule) or 'none'}\n"
    yield row("Waits", [each.label for each in trials])
    yield from (row(name, [f"{getattr(each.policy, name):g}" for each in trials]) for name in WAITS)
    yield ""
    shown = measures(result)
    yield from (row(each.title, [f"{bar.text} ({bar.detail})" for bar in each.bars]) for each in shown)
    yield ""
    yield from (f"{each.title}: {each.meaning}" for each in shown)
    if not result.as_set.policy.notice_quiet:
        yield "Tasks with no due date are not being noticed. Try --set notice_quiet=true."
    if not result.as_set.policy.brief_at:
        yield "With no brief, nothing is foreseen. Try --set brief_at=09:30."
