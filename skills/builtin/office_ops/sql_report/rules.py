"""Decides in the server which report, which days and which values, and hands the child that much and no more."""

import re
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Person
from skills.builtin.office_ops.feishu import listed
from skills.builtin.office_ops.periods import Period, period_of
from skills.builtin.office_ops.times import today_of
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run
from skills.models.machines import Machine
from skills.models.office import Report
from skills.running.job import Supplies

# Only the server fills these in, so a query can rely on them to pick a person's own rows.
RESERVED = {"start", "end", "person_id", "person_name", "department"}
CONNECTION = ("kind", "database", "host", "port", "username", "password")
SHAPE = ("name", "sql", "most_rows", "most_seconds", "value_column", "axis_column", "series_column")
ASKING = r"请|麻烦|帮我|帮忙|发?给我|发我|我要|我想|(?:生成|导出|[跑拉出看查发])(?:一?下(?!个?[周月]))?|把|一[份个]|份"
ASKING_IN_ENGLISH = r"\b(?:please|send|me|run|show|make|generate|the|for)\b"
FILLER = rf"(?>{ASKING}|{ASKING_IN_ENGLISH}|吧|谢谢|的|[\s,，。!！])"
WHICH_REPORTS = re.compile(r"(?:我能看|都)?有?(?:哪些|什么)报表[?？]?")


def review(run: Run) -> Review:
    machine = None
    if run.shortcut == "run_report":
        report = _report(run)
        # A slip is answered here, without waking a machine.
        _period(run, report)
        _values(run, report)
        machine = report.source.machine
    # Never the machine that the request names: the database's password goes there.
    return Review(machine=(machine or Machine.server()).name)


def supply(run: Run) -> Supplies:
    if run.shortcut == "list_reports":
        reports = Report.objects.open_to(run.person)
        return Supplies({"reports": [[each.name, each.description, _asked_for(each)] for each in reports]})
    report = _report(run)
    period = _period(run, report)
    if report.source.has_lost_its_key:
        message = _("I cannot read the password of %(database)s: its key is missing. Ask an admin to type it again.")
        raise SkillError(message % {"database": report.source})
    return Supplies(
        {
            "source": {name: getattr(report.source, name) for name in CONNECTION},
            "report": {name: getattr(report, name) for name in SHAPE},
            "period": str(period) if _takes_period(report) else "",
            "days": {"start": str(period.first), "end": str(period.last + timedelta(days=1))},
            "values": _values(run, report),
            "today": str(today_of(run)),
        }
    )


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    """A report's name, perhaps a period, and nothing else but words of asking."""
    text = text.strip().casefold()
    if WHICH_REPORTS.fullmatch(text):
        return "list_reports", {}
    names = [name for name in Report.objects.open_to(person).values_list("name", flat=True) if name.casefold() in text]
    if not names or len(text) > 100:
        return None
    name = max(names, key=len)
    rest = re.sub(rf"^{FILLER}+|{FILLER}+$", "", text.replace(name.casefold(), " ", 1))
    if rest and not period_of(rest, timezone.localdate()):
        return None
    return "run_report", {"report": name, "period": rest}


def _report(run: Run) -> Report:
    """One that they may not run is answered like one that does not exist."""
    reports = Report.objects.open_to(run.person)
    if report := reports.filter(name=run.args["report"].strip()).first():
        return report
    if not reports:
        raise SkillError(_("No report is open to you. An admin can define one in the console."))
    message = _("You have no report called “%(name)s”. You can run: %(names)s.")
    raise SkillError(message % {"name": run.args["report"], "names": listed(reports)})


def _period(run: Run, report: Report) -> Period:
    phrase, today = run.args["period"].strip(), today_of(run)
    if (period := period_of(phrase or report.usual_period, today)) is None:
        message = _("I cannot tell which days “%(phrase)s” means. Try 本周, 上个月 or 2026-03-01到2026-03-15.")
        raise SkillError(message % {"phrase": phrase})
    # Today's stock would pass for last month's.
    if phrase and not _takes_period(report) and not period.first <= today <= period.last:
        message = _("%(report)s shows things as they are now, and cannot be run for “%(phrase)s”.")
        raise SkillError(message % {"report": report, "phrase": phrase})
    return period


def _takes_period(report: Report) -> bool:
    return not {"start", "end"}.isdisjoint(_parameters(report))


def _parameters(report: Report) -> list[str]:
    from skills.builtin.office_ops.sql_report.query import statement

    return list(statement(report.sql).compile().params)


def _asked_for(report: Report) -> list[str]:
    return [name for name in _parameters(report) if name not in RESERVED]


def _values(run: Run, report: Report) -> dict[str, str]:
    pairs = (entry.partition("=") for entry in run.args["values"] or [])
    given, needed = {name.strip(): value.strip() for name, _sign, value in pairs}, _asked_for(report)
    if set(given) != set(needed):
        if not needed:
            raise SkillError(_("%(report)s takes nothing but a period.") % {"report": report})
        wanted = listed(f"{name}=…" for name in needed)
        raise SkillError(
            _("%(report)s needs these values, and no others: %(names)s") % {"report": report, "names": wanted}
        )
    person = run.person
    return given | {"person_id": person.pk, "person_name": str(person), "department": str(person.department or "")}
