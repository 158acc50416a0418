"""What a new install still needs. Each step is read from the database and the settings, so it ticks itself off."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from facts.models import WorkItem
from operations.checkup import has_feishu
from people.models import ChannelBinding, Person, Policy


@dataclass(frozen=True)
class Step:
    title: str
    hint: str
    link: str
    is_done: bool


def checklist() -> list[Step]:
    """Empty once every step is done."""
    people = reverse("admin:people_person_changelist")
    steps = [
        Step(_("Connect Feishu"), _("Set FEISHU_APP_ID and FEISHU_APP_SECRET, then restart."), "", has_feishu()),
        Step(
            _("Add your people"),
            _("Import a roster, or connect the Feishu directory as a source."),
            people,
            Person.objects.exists(),
        ),
        Step(
            _("Bind their accounts"),
            _("Qinghai can write only to people whose account it knows."),
            people,
            ChannelBinding.objects.exists(),
        ),
        Step(
            _("Bring in some work"),
            _("Connect a source, or send work items to the API."),
            reverse("admin:facts_source_add"),
            WorkItem.objects.exists(),
        ),
        Step(
            _("Read the drafts, then go live"),
            _("Until then, Qinghai sends nothing unprompted."),
            reverse("drafts"),
            Policy.current().mode != Policy.Mode.DRAFT,
        ),
    ]
    return [] if all(step.is_done for step in steps) else steps
