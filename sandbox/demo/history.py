"""Three weeks of the company's past, played through the real pipeline, and the switch to the present."""

from datetime import date, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from string import Template

from django.conf import settings
from django.db import transaction
from django.test import override_settings

from people.calendar import Calendar
from sandbox.demo.findings import Findings
from sandbox.feishu import FeishuStandIn
from sandbox.gitlab import GitLabStandIn
from sandbox.scenario import BEIJING, Scenario, read_scenario
from sandbox.simulator import play
from sandbox.world import world_at

WORKING_DAYS = 15
MINUTE = 1 / 60
ROUND_THE_CLOCK = {
    "calendar": "every_day",
    "work_hours_start": "00:00",
    "work_hours_end": "00:00",
    "merge_window_minutes": 0,
    "cooldown_same_topic_hours": 0,
    "daily_outreach_limit": 500,
    "emergency_timeout_minutes": 1,
    "reply_timeout_hours": MINUTE,
    "overdue_grace_hours": MINUTE,
    "day_off_grace_hours": MINUTE,
    "activity_quiet_hours": MINUTE,
    "review_wait_hours": MINUTE,
    "approval_wait_hours": MINUTE,
    "take_quiet_hours": 2 * MINUTE,
    "approval_expiry_hours": 3 * MINUTE,
}


def play_history(feishu: FeishuStandIn, gitlab: GitLabStandIn, now: datetime) -> None:
    now = now.astimezone(BEIJING)
    past = filter(Calendar().is_working_day, (now.date() - timedelta(days=n) for n in count(1)))
    days = sorted(islice(past, WORKING_DAYS))
    scenario = _scenario(days, now)
    # One transaction, because thousands of commits would each wait for the disk.
    with override_settings(QINGHAI_MODEL=""), world_at(scenario.start, feishu) as world, transaction.atomic():
        # Scans take half of the start-up time, and the story needs none between the hours.
        world.scan_interval = timedelta(hours=1)
        play(world, scenario, before=Findings(world, gitlab, days).play_until)
        world.policy(**ROUND_THE_CLOCK)


def _scenario(days: list[date], now: datetime) -> Scenario:
    """The story counts in working days, so it runs the same way across any weekend or holiday."""
    future = filter(Calendar().is_working_day, (now.date() + timedelta(days=n) for n in count(7)))
    dates = {f"d{number:02}": day for number, day in enumerate(days, 1)}
    story = Template(Path(__file__).with_name("history.yaml").read_text(encoding="utf-8"))
    text = story.substitute(dates, now=now.isoformat(), next_week=next(future), long_ago=days[0] - timedelta(days=60))
    path = settings.QINGHAI_HOME / "history.yaml"
    path.write_text(text, encoding="utf-8")
    return read_scenario(path)
