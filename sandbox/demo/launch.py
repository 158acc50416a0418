"""The present: a project kept in a Bitable, whose launch waits for work that is overdue."""

from datetime import datetime, time, timedelta
from typing import Any

from django.utils import timezone

from concerns.scan import scan
from facts.models import Source, TrackerColumns
from facts.sources.polling import poll
from people.models import BriefTimer, Person
from sandbox.cast import open_id
from sandbox.feishu import FeishuStandIn
from sandbox.feishu.bitable import Table
from sandbox.scenario import BEIJING
from sandbox.world import World
from stages.nudges import nudge

PROJECT, BASE, TABLE = "星河 2.0", "basLaunch", "tbl1"
LAUNCH, PAYMENTS = "星河 2.0 正式上线", "微信支付联调"
# Who is late, their manager, whose launch it is, and the head of all three.
OWNER, MANAGER, LAUNCHER, HEAD = "zhang", "li", "chen", "wu"
OPEN, NOT_STARTED, DONE, CANCELLED = "进行中", "未开始", "已完成", "已取消"
COLUMNS: dict[str, str | list[str]] = {
    "任务": "text",
    "负责人": "people",
    "截止": "date",
    "状态": [NOT_STARTED, OPEN, DONE, CANCELLED],
    "优先级": ["高", "中"],
    "前置任务": "link",
    "进展": "text",
}
MAPPING = {"title": "任务", "owner": "负责人", "due": "截止", "status": "状态", "priority": "优先级"}
MAPPING |= {"depends_on": "前置任务", "progress": "进展"}


def begin(world: World) -> None:
    table = world.feishu.bitable.add_table(COLUMNS, BASE, TABLE)
    design = _add(table, "收银台交互设计", "liu", -6, DONE)
    payments = _add(table, PAYMENTS, OWNER, -1, OPEN, design)
    load_test = _add(table, "全链路压测", "he", 2, OPEN)
    launch = _add(table, LAUNCH, LAUNCHER, 3, NOT_STARTED, payments, load_test)
    table.change(launch, {"优先级": "高"})
    # A slip in the plan that outlasts the story, so that there is still a danger to brief.
    _add(table, "老用户数据迁移", MANAGER, 4, NOT_STARTED, _add(table, "数据库扩容", "he", 6, OPEN))
    # Their own waits are the usual ones, so the story stays where it is until the visitor comes.
    Person.objects.filter(pk__in=[OWNER, MANAGER]).update(reply_timeout_hours=4)
    # Five days of a company that never stops.
    world.policy(notice_danger=True, lookahead_hours=5 * 24, brief_at="09:30")
    source = Source.objects.create(
        kind=Source.Kind.BITABLE, name=PROJECT, address=table.link, poll_minutes=60, is_written_to=True
    )
    TrackerColumns.objects.create(source=source, due_has_time=True, **MAPPING)
    _notice()
    world.settle()


def begin_again(feishu: FeishuStandIn) -> None:
    """A new row takes the place of the late one, whatever was answered about that."""
    table = table_in(feishu)
    old, launch = row_of(table, PAYMENTS), row_of(table, LAUNCH)
    new = _add(table, PAYMENTS, OWNER, -1, OPEN, *needs(table, old))
    table.change(old, {"状态": CANCELLED})
    table.change(launch, {"前置任务": [new if each == old else each for each in needs(table, launch)]})
    _notice()


def bring_the_brief_forward() -> None:
    """As if the head had chosen this minute for it. Like any brief, it comes once a day."""
    now = timezone.localtime(timezone=BEIJING).replace(second=0, microsecond=0)
    Person.objects.filter(pk=HEAD).update(brief_at=now.time())
    BriefTimer.objects.filter(person_id=HEAD).update(due_at=now, since=now)
    nudge()


def table_in(feishu: FeishuStandIn) -> Table:
    return feishu.bitable.tables[BASE, TABLE]


def item_id(table: Table, title: str) -> str:
    return f"bitable:{BASE}:{TABLE}:{row_of(table, title)}"


def row_of(table: Table, title: str) -> str:
    return next(row for row in reversed(list(table.rows)) if text(table, row, "任务") == title)


def text(table: Table, row: str, column: str) -> str:
    return "".join(part["text"] for part in table.rows[row]["fields"].get(column, []))


def needs(table: Table, row: str) -> list[str]:
    return list(table.rows[row]["fields"]["前置任务"]["link_record_ids"])


def evening_in(days: int) -> datetime:
    return datetime.combine(timezone.localdate(timezone=BEIJING) + timedelta(days=days), time(18), BEIJING)


def _add(table: Table, title: str, owner: str, due_in_days: int, status: str, *after: str) -> str:
    cells: dict[str, Any] = {"任务": title, "负责人": [open_id(owner)], "截止": evening_in(due_in_days)}
    return table.add(cells | {"状态": status, "优先级": "中", "前置任务": list(after)})


def _notice() -> None:
    """The poll and the scan that would come within the hour."""
    poll(Source.objects.get(name=PROJECT))
    scan()
