import re
from datetime import date

import pytest

from concerns.models import Concern
from connectors.feishu.bitable import Record
from facts.models import Fact, Source, TrackerColumns, WorkItem
from facts.sources.polling import poll
from facts.trackers.bitable_columns import fields_of, state_of
from sandbox.feishu.bitable import choice_id
from tests.story import TITLE, at, buttons, cards, concern, sent

COLUMNS = {
    "事项": "text",
    "负责人": "people",
    "截止": "date",
    "状态": ["进行中", "✅ 已完成", "已取消"],
    "优先级": ["P0", "P2"],
    "进展": "text",
    "薪酬": "number",
}
MAPPING = {
    "title": "事项",
    "owner": "负责人",
    "due": "截止",
    "status": "状态",
    "priority": "优先级",
    "progress": "进展",
}
FRIDAY = date(2026, 3, 13)
# Midnight in Beijing, which is still the day before in UTC.
MONDAY_MS = int(at("16 00:00").timestamp() * 1000)
HOUR_MS = 3_600_000


@pytest.fixture(autouse=True)
def in_english(settings):
    settings.LANGUAGE_CODE = "en"


@pytest.fixture
def table(world):
    return world.feishu.bitable.add_table(COLUMNS)


@pytest.fixture
def source(table):
    return watch(table.link)


def watch(link):
    source = Source.objects.create(name="项目跟踪", kind="bitable", address=link, poll_minutes=120)
    TrackerColumns.objects.create(source=source, **MAPPING)
    return source


def polled(source):
    source.refresh_from_db()
    poll(source)
    source.refresh_from_db()
    return source


def late(table, **cells):
    """Due on Friday, so that its owner is asked on Monday at 11:10."""
    return table.add({"事项": TITLE, "负责人": ["ou_zhang"], "截止": FRIDAY, "状态": "进行中", **cells})


def item(row):
    return WorkItem.objects.get(pk=f"bitable:basTracker:tbl1:{row}")


def record(cell):
    return Record("rec1", {"x": cell}, None, None)


def segments(*texts):
    return [{"type": "text", "text": text} for text in texts]


def test_a_late_row_goes_from_the_table_to_a_card_and_closes_when_it_is_marked_done(world, table, source):
    bitable = world.feishu.bitable
    for cells in ({"状态": "✅ 已完成"}, {"状态": "已取消"}, {"事项": None}, {"截止": None, "负责人": None}):
        late(table, **cells)
    row = late(table, 薪酬=30000)
    bitable.longest_page, bitable.calls_to_throttle = 3, 1
    world.run_until(at("16 11:30"))
    world.feishu.expire_tokens()
    world.run_until(at("16 13:30"))

    [card] = cards(world, "zhang")
    assert sent(world, item(row).pk) == ["16 11:10 ask zhang"]
    assert (item(row).due_on, item(row).url) == (FRIDAY, table.link.replace("view=vewGrid", f"record={row}"))
    assert TITLE in card.text
    assert (WorkItem.objects.count(), Fact.objects.filter(fact_type="item").count()) == (2, 2)
    assert not any("薪酬".encode() in request.body for request in bitable.requests)

    table.change(row, {"状态": "✅ 已完成"})
    world.run_until(at("16 15:30"))
    assert (concern(item(row)).reason, "done" in buttons(world, card)) == ("item_done", False)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ([*segments("请 "), {"type": "mention", "text": "@张三", "token": "ou_zhang"}], "请 @张三"),
        ({"type": 1, "value": segments("迁移", "方案")}, "迁移方案"),
        ({"type": 19, "value": [{"type": 3, "value": ["进行中"]}]}, "进行中"),
        ({"text": "方案", "link": "https://example.com"}, "方案"),
        (["前端", "后端"], "前端, 后端"),
        (0.5, "0.5"),
        ({"link_record_ids": ["rec2"]}, ""),
        ({"type": 1, "value": None}, ""),
        (None, ""),
    ],
)
def test_any_cell_reads_as_text(cell, text):
    assert record(cell).text("x") == text


@pytest.mark.parametrize(
    ("cell", "people"),
    [([{"id": "ou_a"}, {"id": "ou_b"}], ["ou_a", "ou_b"]), ({"type": 11, "value": [{"id": "ou_a"}]}, ["ou_a"])],
)
def test_people_are_read_directly_or_through_a_lookup(cell, people):
    assert record(cell).people("x") == people


@pytest.mark.parametrize(
    ("cell", "has_time", "due"),
    [
        (MONDAY_MS, False, (date(2026, 3, 16), None)),
        (MONDAY_MS + 15 * HOUR_MS, False, (date(2026, 3, 16), None)),
        (MONDAY_MS + 15 * HOUR_MS, True, (None, at("16 15:00"))),
        (MONDAY_MS, True, (date(2026, 3, 16), None)),
        ({"type": 5, "value": [MONDAY_MS + 24 * HOUR_MS, MONDAY_MS]}, False, (date(2026, 3, 17), None)),
        ({"type": 2, "value": [46097]}, False, (date(2026, 3, 16), None)),
        ({"type": 2, "value": [46097.625]}, True, (None, at("16 15:00"))),
        ({"type": 1, "value": segments("2026/03/16")}, False, (date(2026, 3, 16), None)),
        *((odd, True, (None, None)) for odd in (1e30, float("nan"), -1, True, segments("下周"), None)),
    ],
)
def test_dates_are_days_in_the_companys_zone(cell, has_time, due):
    fields = fields_of(record(cell), TrackerColumns(due="x", due_has_time=has_time))

    assert (fields["due_on"], fields["due_at"]) == due


@pytest.mark.parametrize(
    ("cell", "state"),
    [
        *((done, "done") for done in (True, {"type": 7, "value": [True]}, "DONE", ["前端", "已完成"], "✔")),
        ({"type": 1, "value": segments("✅ 已完成")}, "done"),
        ({"type": 1, "value": segments("已完成", ",", "已完成")}, "done"),
        ({"type": 1, "value": segments("已完成", ",", "进行中")}, "open"),
        ("已取消", "cancelled"),
        *((other, "open") for other in (False, None, "未完成", "⏳", 1, {"type": 7, "value": [True, False]})),
    ],
)
def test_a_status_is_a_choice_a_text_or_a_checkbox(cell, state):
    assert state_of(record(cell), TrackerColumns(status="x", done_values="已完成\r\n\r\nDone\r\n✔")) == state


@pytest.mark.parametrize(
    ("priority", "labels"),
    [
        ("critical", ["P0", "紧急", "🔥 Urgent", "重要且紧急"]),
        ("high", ["高", "HIGH", "P1-紧急", "高优先级", "Ｐ１"]),
        ("normal", ["中", "P2", "不紧急", "不重要", "P10", "提高效率", None]),
        ("low", ["低", "Low priority", "p3"]),
    ],
)
def test_common_words_for_priority(priority, labels):
    assert {fields_of(record(each), TrackerColumns(priority="x"))["priority"] for each in labels} == {priority}


def test_a_changed_progress_note_is_activity_and_nothing_else_is(world, table, source):
    row, activity = late(table, 进展="刚开始"), Fact.objects.filter(fact_type="activity")
    polled(source)
    table.change(row, {"优先级": "P2"}, by="ou_zhang")
    polled(source)
    table.change(row, {"进展": None}, by="ou_zhang")
    world.run_until(at("16 11:30"))
    assert (activity.count(), concern(item(row)).is_open) == (0, True)

    table.change(row, {"进展": "联调到一半"}, by="ou_zhang")
    world.run_until(at("16 15:30"))
    assert list(activity.values_list("person", "occurred_at")) == [("zhang", at("16 11:30"))]
    assert concern(item(row)).reason == "recent_activity"
    assert "联调" not in str([*Fact.objects.values(), *Source.objects.values()])

    TrackerColumns.objects.update(progress="事项")
    polled(source)
    assert activity.count() == 1


def test_a_row_is_cancelled_only_when_two_listings_lack_it(table, source):
    deleted, skipped, _ = late(table), late(table), late(table)
    polled(source)
    del table.rows[deleted]
    table.to_skip.add(skipped)
    polled(source)

    assert (item(deleted).state, item(skipped).state, item(skipped).revision) == ("cancelled", "open", 1)


def test_a_row_that_vanishes_for_a_poll_comes_back_as_it_was(world, table, source):
    row, _ = late(table), late(table)
    polled(source)
    hidden = table.rows.pop(row)
    world.run_until(at("16 11:00"))
    assert (item(row).state, item(row).missing_since) == ("cancelled", at("16 11:00"))

    table.rows[row] = hidden
    polled(source)
    assert (item(row).state, item(row).missing_since) == ("open", None)
    assert (item(row).revision, item(row).waiting_since) == (1, at("16 09:00"))

    table.change(row, {"状态": "已取消"})
    polled(source)
    assert (item(row).state, item(row).missing_since, item(row).revision) == ("cancelled", None, 2)


def test_a_row_has_its_project_description_dependencies_and_stage(table, source):
    table.columns |= {"项目": ["星河"], "说明": "text", "前置": "link"}
    TrackerColumns.objects.update(project="项目", note="说明", depends_on="前置")
    first = late(table, 状态="等待客户")
    second = late(table, 项目="星河", 说明="给财务", 前置=[first, "recGone"], 状态="未开始")
    polled(source)

    assert (item(first).project, item(first).stage) == ("项目跟踪", "waiting")
    assert (item(second).project, item(second).note, item(second).stage) == ("星河", "给财务", "not_started")
    assert item(second).depends_on == [item(first).pk, "bitable:basTracker:tbl1:recGone"]


def test_a_choice_that_a_lookup_gives_by_its_id_is_named_or_stops_the_poll(world, table, source):
    other = world.feishu.bitable.add_table({"阶段": ["开发中", "已完成"]}, table_id="tbl2")
    table.columns["状态"], table.draws_on = "lookup", "tbl2"
    row = late(table, 状态={"type": 3, "value": [choice_id("开发中")]})
    polled(source)
    table.change(row, {"状态": {"type": 3, "value": [choice_id("已完成")]}})
    assert (polled(source).is_fresh, item(row).state) == (True, "done")

    other.columns.clear()
    assert "whose name the app cannot see" in polled(source).last_error
    assert item(row).state == "done"


def test_a_malformed_row_blocks_no_other(table, source):
    table.rows[late(table)]["record_id"] = None
    odd, row = late(table, 截止="周五", 负责人="张三", 事项="坏\0的"), late(table)

    assert polled(source).is_fresh
    assert source.last_error == f"These rows have a due date that is no date: {odd}"
    assert (item(odd).due, item(odd).owner, item(row).owner_id) == (None, None, "zhang")


def test_lost_access_that_looks_like_an_empty_table_cancels_nothing_and_chases_nobody(world, table, source):
    row = late(table)
    world.settle()
    table.hides_rows = True
    world.run_until(at("16 12:00"))
    source.refresh_from_db()

    assert "the right to manage" in source.last_error
    assert (item(row).state, world.feishu.messages) == ("open", [])


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda _, table: table.columns.update(到期=table.columns.pop("截止")), "no column “截止”. .*“到期”"),
        (lambda _, table: table.columns.update(负责人="text"), "“负责人” is of the wrong type for the owner column"),
        (lambda _, table: table.columns.update(状态=["完成", "已取消"]), "no choice “已完成”. Its choices are: “完成”"),
        (lambda _, table: setattr(table, "is_shared", False), "Add document app"),
        (lambda bitable, _: bitable.tables.clear(), "does not exist"),
        (lambda bitable, _: setattr(bitable, "has_scope", False), "lacks bitable:app:readonly"),
        (lambda bitable, _: bitable.codes_to_give.append(1254302), "the right to manage"),
        (lambda bitable, _: bitable.codes_to_give.append(1254290), "1254290"),
        (lambda *_: TrackerColumns.objects.all().delete(), "Say which columns"),
    ],
)
def test_what_is_wrong_with_a_table_is_named_and_changes_no_item(world, table, source, spoil, error):
    row = late(table)
    polled(source)
    spoil(world.feishu.bitable, table)

    assert not polled(source).is_fresh
    assert re.search(error, source.last_error)
    assert (item(row).state, item(row).revision, Concern.objects.count()) == ("open", 1, 0)


def test_a_wiki_link_is_looked_up_once_and_the_table_is_not_watched_twice(world, table):
    documents, row = world.feishu.documents, late(table)
    link = documents.add_wiki("wikTracker", "bitable", table.base) + "?table=tbl1"
    polled(polled(watch(link)))
    assert (item(row).url, len(documents.requests)) == (f"{link}&record={row}", 1)

    assert "watched already" in polled(watch(table.link)).last_error
    assert "holds a docx" in polled(watch(documents.add_wiki("wikNotes", "docx", "dox1") + "?table=tbl1")).last_error
