"""From a call's arguments to what it would change, within the bounds that the person's own page applies."""

import re
from datetime import date, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

from django.forms import BaseForm
from django.utils.translation import gettext as _

from people.models import Leave, Person, Policy
from people.own_time import BriefForm, ContactForm, LeaveForm, coming_leave
from skills.builtin.office_ops.periods import THROUGH, Period
from skills.builtin.office_ops.times import day_words, near_days
from skills.contacts.search import label, search
from skills.kit import SkillError
from skills.models import Run

Form = TypeVar("Form", bound=BaseForm)

NOBODY = ("无", "没有", "不设", "none", "nobody")
OFF, ON = ("off", "stop", "关", "关闭", "停", "不发"), ("on", "开", "开启", "恢复")
WEEKDAY = re.compile(r"(?:周|星期|礼拜)[一二三四五六日天]|(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.IGNORECASE)


def new_leave(run: Run) -> Leave:
    days = _days(run, run.args["days"])
    form = _valid(LeaveForm({"first_day": days.first, "last_day": days.last}, run.person, Policy.current()))
    return Leave(person=run.person, is_self_entered=True, **form.cleaned_data)


def leave_to_cancel(run: Run) -> Leave:
    coming = list(coming_leave(run.person))
    day = near_days(run, run.args["day"]).first if run.args["day"] else None
    meant = [each for each in coming if day is None or _span(each)[0] <= day <= _span(each)[1]]
    if not coming:
        raise SkillError(_("I know of no coming leave of yours."))
    if len(meant) != 1:
        raise SkillError(_("Please name a day of the leave: %(list)s") % {"list": "; ".join(map(in_words, coming))})
    return meant[0]


def in_words(leave: Leave) -> str:
    return " – ".join(map(day_words, dict.fromkeys(_span(leave))))


def delegate(run: Run) -> Person | None:
    name = run.args["name"].strip()
    if name.lower() in NOBODY:
        return None
    found = list(Person.objects.filter(pk__in=search(name).person_ids).exclude(pk=run.person_id)[:2])
    if len(found) != 1:
        message = _("“%(name)s” is not exactly one colleague. Please give the full name, or add the department.")
        raise SkillError(message % {"name": name})
    return found[0]


def delegate_in_words(run: Run) -> str:
    colleague = delegate(run)
    return label(colleague) if colleague else _("Nobody")


def hours(run: Run) -> ContactForm:
    person, policy = Person.objects.get(pk=run.person_id), Policy.current()
    if not policy.own_hours_allowed:
        raise SkillError(_("Here people do not set their own hours. Please ask your manager."))
    # Only the hours change, whatever else the form holds.
    data = dict(ContactForm(None, person, policy).initial)
    data |= {"work_hours_start": run.args["start"], "work_hours_end": run.args["end"]}
    return _valid(ContactForm(data, person, policy))


def brief(run: Run) -> BriefForm:
    person, at = Person.objects.get(pk=run.person_id), run.args["at"].strip().lower().replace("：", ":")
    data = {"wants_brief": at not in OFF, "brief_at": person.brief_at if at in OFF + ON else at}
    return _valid(BriefForm(data, person, Policy.current()))


def _days(run: Run, phrase: str) -> Period:
    ends = [near_days(run, part) for part in re.split(THROUGH, phrase.removeprefix("从"), maxsplit=1)]
    first, last = ends[0].first, ends[-1].last
    # The second day may lean on the first: 下周三到周五, 4月1日到3日.
    if len(ends) == 2 and WEEKDAY.fullmatch(re.split(THROUGH, phrase)[-1].strip()):
        return Period(first, first + timedelta((last.weekday() - first.weekday()) % 7))
    return Period(first, last) if first <= last else near_days(run, phrase)


def _span(leave: Leave) -> tuple[date, date]:
    zone = ZoneInfo(leave.person.timezone)
    return leave.starts_at.astimezone(zone).date(), (leave.ends_at - timedelta(seconds=1)).astimezone(zone).date()


def _valid(form: Form) -> Form:
    if not form.is_valid():
        raise SkillError(" ".join(dict.fromkeys(str(error) for errors in form.errors.values() for error in errors)))
    return form
