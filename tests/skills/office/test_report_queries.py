"""The part of a report that runs in the child process, against real databases."""

import os
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import uuid4

import pytest
from openpyxl import load_workbook
from sqlalchemy import URL, NullPool, create_engine, make_url, text

from skills.builtin.office_ops.sql_report.query import DRIVERS, OWN_TABLE, Rows, fetch
from skills.builtin.office_ops.sql_report.totals import days_or_labels, series_of
from skills.builtin.office_ops.sql_report.workbook import write_workbook
from skills.kit import SkillError
from skills.models.office import DataSource

SERVERS = {"postgresql": "TEST_DATABASE_URL", "mysql": "TEST_MYSQL_URL"}
ENDLESS = {
    "sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n",
    "postgresql": "SELECT pg_sleep(60)",
    "mysql": "SELECT day FROM orders WHERE SLEEP(60) = 0",
}


@pytest.fixture(scope="module", params=["sqlite", *SERVERS])
def source(request, tmp_path_factory):
    source = dict.fromkeys(["host", "port", "username", "password"]) | {"kind": request.param}
    if request.param == "sqlite":
        yield filled(source | {"database": str(tmp_path_factory.mktemp("erp") / "销售 #1?.db")})
        return
    if not os.environ.get(SERVERS[request.param]):
        pytest.skip(f"{SERVERS[request.param]} is not set")
    url = make_url(os.environ[SERVERS[request.param]])
    source |= {part: getattr(url, part) for part in ("host", "port", "username", "password", "database")}
    name = f"erp_{uuid4().hex}"
    execute(source, f"CREATE DATABASE {name}")
    yield filled(source | {"database": name})
    execute(source, f"DROP DATABASE {name}")


def filled(source):
    execute(source, "CREATE TABLE orders (day DATE, region VARCHAR(20), amount INTEGER)")
    rows = "('2026-03-15', '华东', 1), ('2026-03-16', '华东', 2), ('2026-03-22', '华南', 4), ('2026-03-23', '华东', 8)"
    execute(source, f"INSERT INTO orders VALUES {rows}")
    return source


def execute(source, sql):
    parts = {name: value for name, value in source.items() if name != "kind"}
    url = URL.create(DRIVERS.get(source["kind"], "sqlite"), **parts)
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as connection:
        connection.execute(text(sql))


def rows(source, sql, most_rows=100, **values):
    return fetch(source, {"sql": sql, "most_rows": most_rows, "most_seconds": 1}, values, "Asia/Shanghai").rows


def test_values_are_bound_and_never_become_sql(source):
    sql = "SELECT amount FROM orders WHERE day >= :start AND day < :end AND region = :地区 AND region LIKE '华%';"
    week = {"start": date(2026, 3, 16), "end": date(2026, 3, 23)}
    assert rows(source, sql, 地区="华东", **week) == [(2,)]
    assert rows(source, sql, 地区="' OR ''='", **week) == []
    if source["kind"] == "postgresql":
        # That is already Monday in the person's zone.
        assert rows(source, "SELECT TIMESTAMPTZ '2026-03-15 17:00+00' >= :start", **week) == [(True,)]
        assert rows(source, "SELECT :end::date - :start::date, '1'::int", **week) == [(7, 1)]


def test_the_database_refuses_every_write(source, tmp_path):
    writes = [
        "DELETE FROM orders",
        "DROP TABLE orders",
        "SELECT 1; COMMIT; BEGIN READ WRITE; DELETE FROM orders; COMMIT",
        "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone",
        f"VACUUM INTO '{tmp_path}/copy.db'",
        f"ATTACH '{tmp_path}/other.db' AS other",
    ]
    if source["kind"] == "postgresql":
        execute(source, "CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM orders RETURNING 1' LANGUAGE sql")
        writes.append("SELECT wipe()")
    for sql in writes:
        with pytest.raises(SkillError, match="数据库拒绝了"):
            rows(source, sql)
    assert rows(source, "SELECT COUNT(*) FROM orders") == [(4,)]
    assert list(tmp_path.iterdir()) == []


def test_rows_and_time_are_limited(source):
    assert len(rows(source, "SELECT * FROM orders", most_rows=4)) == 4
    with pytest.raises(SkillError, match="超过 3 行"):
        rows(source, "SELECT * FROM orders", most_rows=3)
    with pytest.raises(SkillError, match="超过 1 秒"):
        rows(source, ENDLESS[source["kind"]])


def test_qinghais_database_is_refused_under_any_name(source):
    execute(source, "CREATE TABLE skills_datasource (password TEXT)")
    with pytest.raises(SkillError, match="清海自己的数据库"):
        rows(source, "SELECT password FROM skills_datasource")
    execute(source, "DROP TABLE skills_datasource")


def test_a_failure_to_connect_tells_no_password_and_makes_no_file(source, tmp_path):
    missing = str(tmp_path / "p@ss") if source["kind"] == "sqlite" else "p@ss"
    with pytest.raises(SkillError, match="连不上数据库") as refusal:
        rows(source | {"database": missing, "password": "p@ss"}, "SELECT 1")
    assert "p@ss" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


def test_the_marker_of_qinghais_database_is_one_of_its_tables():
    assert DataSource._meta.db_table == OWN_TABLE


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    moment = datetime(2026, 3, 16, 9, 30, tzinfo=UTC)
    found = Rows(
        ["=客户", "单号", "年份", "金额", "时间"],
        [
            ("=1+1", "007", 2026, Decimal("1234567.5"), moment),
            ("#N/A", 2026031612345678901, None, 0.125, date(2026, 3, 17)),
            ("上海某某信息技术有限公司\x07", "+86", 2025, float("inf"), None),
        ],
    )
    write_workbook(tmp_path / "a.xlsx", "销售", found, "金额")
    sheet = load_workbook(tmp_path / "a.xlsx")["销售"]
    assert list(sheet.values) == [
        ("=客户", "单号", "年份", "金额", "时间"),
        ("=1+1", "007", 2026, 1234567.5, moment.replace(tzinfo=None)),
        ("#N/A", "2026031612345678901", None, 0.125, datetime.fromisoformat("2026-03-17")),
        ("上海某某信息技术有限公司", "+86", 2025, "inf", None),
    ]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert [cell.number_format for cell in sheet[2]] == ["@", "@", "0", "#,##0.000", "yyyy-mm-dd hh:mm:ss"]
    assert (sheet.freeze_panes, sheet.column_dimensions["A"].width) == ("A2", 32)


def test_a_chart_folds_its_smallest_series_into_one():
    series = series_of(["周一"] * 8, list("abcdefgh"), [Decimal(n) for n in range(1, 9)])
    assert {name: totals["周一"] for name, totals in series.items()} == {
        "h": 8,
        "g": 7,
        "f": 6,
        "e": 5,
        "d": 4,
        "其余合计": 6,
    }


def test_an_order_number_is_no_date():
    assert days_or_labels([20260316001]) == ["20260316001"]
    assert days_or_labels(["2026-03-16 09:00"]) == [date(2026, 3, 16)]
