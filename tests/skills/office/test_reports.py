import io
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from openpyxl import load_workbook

from outreach.models import Answer
from people.models import Department, Person
from sandbox.demo.sales import add_sales_report
from skills.builtin.office_ops.sql_report import rules
from skills.models import Run
from skills.models.machines import Machine
from skills.models.office import DataSource, Report
from tests.factories import UserFactory
from tests.skills.chatting import agent, allow, ask, files, last_result, shortcut
from tests.story import asked, at, change

SOURCES = "/admin/skills/datasource/"


@pytest.fixture
def report(world, tmp_path):
    add_sales_report(tmp_path)
    allow(world, "zhao")
    return Report.objects.get()


def sales(report, first, last):
    with closing(sqlite3.connect(report.source.database)) as database:
        sql = "SELECT SUM(quantity * price) FROM orders WHERE day BETWEEN ? AND ?"
        return database.execute(sql, [first, last]).fetchone()[0]


def test_a_reports_bare_name_is_no_answer_to_an_open_card(world, report):
    asked(world, owner="zhao")

    ask(world, "zhao", "本周销售报表")

    assert (len(files(world, "zhao")), Answer.objects.count()) == (2, 0)


def test_this_weeks_sales_arrive_as_a_workbook_and_a_chart(world, model, report):
    model.script = agent(shortcut("run_report", report="销售报表", period="本周"), "报表发给你了，华东最高。")

    assert "华东最高" in ask(world, "zhao", "生成本周销售报表")

    workbook, chart = files(world, "zhao")
    heading, *rows = load_workbook(io.BytesIO(workbook.data)).active.values
    total = sales(report, "2026-03-16", "2026-03-22")
    assert workbook.name == "销售报表_2026-03-16~2026-03-22.xlsx"
    assert heading == ("日期", "地区", "订单数", "件数", "销售额")
    assert sum(row[-1] for row in rows) == pytest.approx(total)
    assert (chart.name, chart.data[:4]) == ("image", b"\x89PNG")
    assert "sql_report" in str(model.requests[0].body)
    assert f"{total:,.2f}" in str(last_result(model.requests[-1]))


def test_with_no_model_the_period_follows_the_persons_own_calendar(world, report):
    Report.objects.update(axis_column="", series_column="")
    # Still Sunday there.
    change(world, "zhao", timezone="America/Los_Angeles")

    answer = ask(world, "zhao", "生成本周销售报表")

    assert "2026-03-09 ~ 2026-03-15" in answer
    assert f"销售额合计：{sales(report, '2026-03-09', '2026-03-15'):,.2f}" in answer
    assert len(files(world, "zhao")) == 1


def test_every_character_of_a_chart_is_in_its_font(tmp_path, recwarn):
    from skills.builtin.office_ops.sql_report.chart import draw_chart

    draw_chart(tmp_path / "a.png", "销售报表", "销售额", ["华东", r"$\nosuch$"], {"线上": {"华东": 1}, "_门店": {}})
    assert [str(each.message) for each in recwarn] == []
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_only_plain_requests_are_read_without_a_model(report):
    periods = {
        "帮我导出一下上个月的销售报表，谢谢": "上个月",
        "发我销售报表": "",
        "查下上周销售报表": "上周",
        "销售报表 3月1日到15日": "3月1日到15日",
        "不用发销售报表了": None,
        "销售报表我周五前做完": None,
        "生成华东的销售报表": None,
        "生成库存报表": None,
        "销售报表" + "发给我" * 30 + "吗": None,
    }
    person = Person.objects.get(pk="zhao")
    assert {text: (call := rules.understand(text, person)) and call[1]["period"] for text in periods} == periods


def test_a_report_is_for_its_departments_and_those_under_them(world, report):
    marketing, division = Department.objects.get(name="市场部"), Department.objects.create(name="营销中心")
    marketing.parent = division
    marketing.save()
    Report.objects.update(is_for_everyone=False)
    report.departments.add(division)
    allow(world, "zhang")

    assert "销售报表  每天各地区" in ask(world, "zhao", "/reports")
    assert "没有对你开放的报表" in ask(world, "zhang", "/report 销售报表")
    assert "可以生成：销售报表" in ask(world, "zhao", "/report 工资表")
    assert "不确定“前阵子”" in ask(world, "zhao", "/report 销售报表 前阵子")
    report.departments.clear()
    assert "没有对你开放的报表" in ask(world, "zhao", "/report 销售报表")


def test_the_child_gets_one_source_on_its_own_machine_and_values_that_cannot_be_forged(world, report):
    DataSource.objects.create(name="人事", host="hr.example.com", password="other-secret")
    Report.objects.update(sql="SELECT * FROM orders WHERE region = :地区 AND seller = :person_id")
    Machine.objects.create(name="B")

    assert "地区=…" in ask(world, "zhao", "/report 销售报表 本周 地区=华东,person_id=sun machine=B")

    args = {"report": "销售报表", "period": "", "values": ["地区=华东"]}
    run = Run(person_id="zhao", shortcut="run_report", args=args, machine="B", created_at=at("16 09:00"))
    given = rules.supply(run).settings
    assert given["values"] == {"地区": "华东", "person_id": "zhao", "person_name": "赵六", "department": "市场部"}
    assert "other-secret" not in str(given)
    assert rules.review(run).machine == "server"
    DataSource.objects.update(machine=Machine.objects.create(name="C"))
    assert rules.review(run).machine == "C"


def test_a_password_is_kept_but_never_shown_or_sent_elsewhere(admin_client):
    form = {"name": "ERP", "kind": "postgresql", "database": "erp", "host": "erp.example.com", "username": "reader"}
    refused = admin_client.post(f"{SOURCES}add/", form | {"host": "", "new_password": "s3cret"})
    admin_client.post(f"{SOURCES}add/", form | {"new_password": "s3cret"})
    page = f"{SOURCES}{DataSource.objects.get().pk}/change/"
    assert "s3cret" not in refused.text + admin_client.get(page).text

    admin_client.post(page, form | {"name": "新 ERP"})
    assert "请重新输入密码" in admin_client.post(page, form | {"host": "other.example.com"}).text
    source = DataSource.objects.get()
    assert (source.name, source.host, source.password) == ("新 ERP", "erp.example.com", "s3cret")


def test_no_permission_short_of_an_admins_opens_the_pages(client, db):
    user = UserFactory(is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__model__in=["datasource", "report"]))
    client.force_login(user)
    assert all(client.get(page).status_code != 200 for page in (SOURCES, "/admin/skills/report/add/"))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Qinghai has no file of its own")
def test_qinghais_own_file_cannot_be_made_a_source(admin_client, tmp_path):
    (tmp_path / "link.db").symlink_to(connection.settings_dict["NAME"])
    answer = admin_client.post(f"{SOURCES}add/", {"name": "x", "kind": "sqlite", "database": tmp_path / "link.db"})
    assert "不能读取清海自己的数据库" in answer.text


def test_a_report_with_no_period_is_not_passed_off_as_last_months(world, report):
    Report.objects.update(
        name="Dell 服务器库存", sql="SELECT 7 AS 台数", value_column="", axis_column="", series_column=""
    )

    assert "不能按“上个月”生成" in ask(world, "zhao", "生成上个月的Dell 服务器库存")
    assert "2026-03-16，共 1 行" in ask(world, "zhao", "生成今天的Dell 服务器库存")


def test_a_charts_labels_stand_under_its_points():
    from skills.builtin.office_ops.sql_report.chart import day_labels

    months = [date(2026, month, 1) for month in (1, 2, 3)]
    assert day_labels(months) == dict(zip(months, ["2026-01", "2026-02", "2026-03"], strict=True))
    assert list(day_labels([date(2026, 3, day) for day in (1, 2, 3, 20, 31)]).values()) == ["03-01", "03-20", "03-31"]
