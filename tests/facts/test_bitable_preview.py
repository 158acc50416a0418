from datetime import date

import pytest
from django.urls import reverse

from connectors.feishu.bitable import Column, Type
from connectors.feishu.usage import calls_this_month
from facts.models import WorkItem
from facts.trackers.bitable_columns import mapped
from facts.trackers.bitable_proposal import propose
from tests.factories import UserFactory

TEXT, PEOPLE, DATE, CHECKBOX = (Column(each, ()) for each in (Type.TEXT, Type.PEOPLE, Type.DATE, Type.CHECKBOX))
URL = reverse("admin:facts_source_preview")


def choice(*names):
    return Column(Type.SELECT, names)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {"任务描述": TEXT, "任务情况总结": TEXT, "任务执行人": PEOPLE, "进展": choice("已完成"), "开始日期": DATE}
            | {"实际完成日期": DATE, "预计完成日期": DATE, "最新进展记录": TEXT, "重要紧急程度": choice("重要紧急")},
            {"title": "任务描述", "owner": "任务执行人", "due": "预计完成日期", "status": "进展"}
            | {"progress": "最新进展记录", "priority": "重要紧急程度"},
        ),
        (
            {"Name": TEXT, "Reporter": PEOPLE, "Assignee": PEOPLE, "Due date": DATE, "Status": choice(), "Notes": TEXT},
            {"title": "Name", "owner": "Assignee", "due": "Due date", "status": "Status", "note": "Notes"},
        ),
        (
            {"做什么": TEXT, "谁": PEOPLE, "哪天": DATE, "✓": CHECKBOX},
            {"title": "做什么", "owner": "谁", "due": "哪天", "status": "✓"},
        ),
        ({"做什么": TEXT, "甲方": PEOPLE, "乙方": PEOPLE, "开始日期": DATE}, {"title": "做什么"}),
    ],
)
def test_columns_are_proposed_by_name_and_type_and_a_toss_up_is_left_empty(columns, expected):
    assert mapped(propose(columns)) == expected


def test_statuses_are_sorted_by_their_whole_words():
    mapping = propose({"状态": choice("未完成", "✅ 已完成", "完成一半", "Won't do", "待开始", "等待客户确认")})
    assert (mapping.done_values, mapping.cancelled_values) == ("✅ 已完成", "Won't do")
    assert (mapping.not_started_values, mapping.waiting_values) == ("待开始", "等待客户确认")


@pytest.fixture
def table(world):
    table = world.feishu.bitable.add_table(
        {"事项": "text", "负责人": "people", "截止": "date", "状态": ["进行中", "完成"]}
    )
    table.add({})
    table.add({"事项": "<b>方案</b>", "负责人": ["ou_zhang"], "截止": date(2026, 3, 20), "状态": "完成"})
    for number in range(6):
        table.add({"事项": f"外包 {number}", "负责人": ["ou_stranger"]})
    return table


def test_a_link_brings_a_mapping_and_five_rows_and_stores_nothing(table, admin_client):
    answer = admin_client.post(URL, {"address": table.link}).json()
    assert [answer["proposed"][each] for each in ("owner", "done_values", "cancelled_values")] == ["负责人", "完成", ""]
    assert answer["html"].count("<tr>") == 1 + 5
    assert all(each in answer["html"] for each in ("&lt;b&gt;方案", "张三", "2026-03-20", "不在名册中"))
    assert (WorkItem.objects.count(), calls_this_month(is_polling=True)) == (0, 0)


def test_an_admins_own_mapping_is_kept_and_its_fault_is_named(table, admin_client):
    typed = {"title": "事项", "owner": "截止", "due": "截止", "status": "状态", "done_values": "完成"}
    answer = admin_client.post(URL, {"address": table.link} | {f"columns-0-{k}": v for k, v in typed.items()}).json()
    assert (answer["proposed"], "“截止”" in answer["html"], "<table" in answer["html"]) == ({}, True, False)


def test_a_table_that_cannot_be_read_says_why_and_only_to_an_admin(table, admin_client, client):
    assert "problem" in admin_client.post(URL, {"address": table.link.replace("tbl1", "tbl9")}).json()["html"]
    client.force_login(UserFactory(is_staff=True))
    assert client.post(URL, {"address": table.link}).status_code == 403
