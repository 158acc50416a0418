"""Runs one query, in a session that the database itself holds to reading and to the time limit."""

import re
import sqlite3
import time
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, TextClause, create_engine, inspect, text
from sqlalchemy.exc import SQLAlchemyError

from skills.kit import SkillError
from skills.running.words import _

CONNECT_SECONDS = 10
DRIVERS = {"postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql"}
# It marks Qinghai's database by any path or host name, and every copy of it.
OWN_TABLE = "skills_datasource"
READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def column(self, name: str) -> list[Any]:
        if name not in self.columns:
            raise SkillError(_("The query gives no column called %(name)s.") % {"name": name})
        index = self.columns.index(name)
        return [row[index] for row in self.rows]


def statement(sql: str) -> TextClause:
    # SQLAlchemy sees no parameter in :start::date, and PostgreSQL does not mind a space before the cast.
    return text(re.sub(r"(?<![:\w\\])(:\w+)(?=::)", r"\1 ", sql))


def fetch(source: dict[str, Any], report: dict[str, Any], values: dict[str, Any], zone: str) -> Rows:
    most, seconds = report["most_rows"], report["most_seconds"]
    if source["kind"] == "sqlite":
        values = {name: str(value) if isinstance(value, date) else value for name, value in values.items()}
    deadline = None
    try:
        with _engine(source).connect() as connection:
            if inspect(connection).has_table(OWN_TABLE):
                raise SkillError(_("Reports cannot read Qinghai's own database."))
            deadline = time.monotonic() + seconds
            _restrict(connection, seconds, most + 1, zone)
            # A cursor on the server sends no more than is fetched. In PostgreSQL it also takes only one SELECT.
            result = connection.execute(statement(report["sql"]), values, execution_options={"yield_per": most + 1})
            found = Rows(list(result.keys()), [tuple(row) for row in result.fetchmany(most + 1)])
            result.close()
    except SQLAlchemyError as error:
        if deadline and time.monotonic() >= deadline:
            raise SkillError(_("The query was stopped after %(seconds)d seconds.") % {"seconds": seconds}) from None
        message = (
            _("The database refused the query: %(cause)s") if deadline else _("I cannot open the database: %(cause)s")
        )
        raise SkillError(message % {"cause": _cause(error, source["password"])}) from None
    # Part of a report would pass for the whole.
    if len(found.rows) > most:
        raise SkillError(_("The report has over %(most)d rows. Ask for a shorter period.") % {"most": most})
    return found


def _engine(source: dict[str, Any]) -> Engine:
    if source["kind"] == "sqlite":
        address = f"{Path(source['database']).absolute().as_uri()}?mode=ro"
        return create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool)
    parts: dict[str, Any] = {
        name: source[name] or None for name in ("username", "password", "host", "port", "database")
    }
    url = URL.create(DRIVERS[source["kind"]], **parts)
    return create_engine(url, connect_args={"connect_timeout": CONNECT_SECONDS}, poolclass=NullPool)


def _restrict(connection: Connection, seconds: int, rows: int, zone: str) -> None:
    match connection.dialect.name:
        case "sqlite":
            driver, deadline = connection.connection.driver_connection, time.monotonic() + seconds
            assert driver
            # A read-only file can still ATTACH another, or be copied with VACUUM INTO.
            driver.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY)
            driver.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        case "postgresql":
            connection.execute(text("SET TRANSACTION READ ONLY"))
            # The zone decides where a day begins, for a column that holds moments.
            for name, value in {"statement_timeout": f"{seconds}s", "timezone": zone}.items():
                connection.execute(text("SELECT set_config(:name, :value, true)"), {"name": name, "value": value})
        case _:
            connection.rollback()
            is_mariadb = getattr(connection.dialect, "is_mariadb", False)
            limit = f"max_statement_time = {seconds:d}" if is_mariadb else f"max_execution_time = {seconds * 1000:d}"
            connection.execute(text(f"SET SESSION {limit}, sql_select_limit = {rows:d}"))
            connection.execute(text("SET SESSION TRANSACTION READ ONLY"))


def _cause(error: SQLAlchemyError, password: str) -> str:
    """The driver's first line. The rest quotes the query."""
    cause = str(getattr(error, "orig", None) or error)
    return (cause.replace(password, "***") if password else cause).partition("\n")[0][:300]
