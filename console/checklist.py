"""What a new install still needs. Each step is read from the database and the settings, so it ticks itself off."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from facts.models import WorkItem
from operations.checkup import feishu_standing
from people.directory import unbound_people
from people.models import Person, Policy


@dataclass(frozen=True)
class Step:
    title: str
    hint: str
    link: str
    is_done: bool
    # Where a button that does the step posts to.
    action: str = ""


def checklist() -> list[Step]:
    """Empty once every step is done."""
    people = reverse("admin:people_person_changelist")
    # The boss named in the settings is on record from the start, and so is any stranger who writes.
    has_people, unbound = Person.objects.filter(status=Person.Status.ACTIVE).count() > 1, unbound_people().count()
    feishu_hints = {
        "unset": _("Set FEISHU_APP_ID and FEISHU_APP_SECRET, then restart."),
        "untried": _("The id and secret are set. To try them now, run qinghai doctor."),
        "refused": _("Check FEISHU_APP_ID and FEISHU_APP_SECRET, then restart."),
    }
    feishu = feishu_standing()
    binding = Step(
        _("Bind their accounts"),
        _("Colleagues with no account, to whom Qinghai cannot write: %(n)s.") % {"n": unbound}
        if unbound
        else _("Qinghai can write only to people whose account it knows."),
        f"{people}?unbound=yes",
        has_people and not unbound,
    )
    foresight = Step(
        _("Switch on early warnings and the morning brief"),
        _("Qinghai then also asks about quiet work, warns of work in danger, and sends each person a daily brief."),
        reverse("backtest"),
        Policy.current().looks_ahead,
        reverse("look_ahead"),
    )
    steps = [
        Step(_("Connect Feishu"), feishu_hints.get(feishu, ""), "", feishu == "accepted"),
        Step(
            _("Add your people"),
            _("Import a roster, or connect the Feishu directory as a source."),
            people,
            has_people,
        ),
        binding,
        Step(
            _("Bring in some work"),
            _("Connect a source, or send work items to the API."),
            reverse("admin:facts_source_add"),
            WorkItem.objects.exists(),
        ),
        foresight,
        Step(
            _("Read the drafts, then go live"),
            _("Until then, Qinghai sends nothing unprompted."),
            reverse("drafts"),
            Policy.Mode.LIVE in {Policy.current().mode, *Policy.history.values_list("mode", flat=True)},
        ),
    ]
    # Each newcomer is unbound for a while, which the health page says without calling the company new again.
    # And a company that has gone live without looking ahead has made its choice.
    return [] if all(step.is_done for step in steps if step not in (binding, foresight)) else steps
