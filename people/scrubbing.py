from django.utils.translation import gettext as _

from people.models import ManagerNotes, Person, PersonEvent
from people.privacy import Leaver, Scrubber


def _objection(person: Person) -> str | None:
    return None if person.has_left else _("Only someone who is marked as having left can be erased.")


def _erase(leaver: Leaver) -> None:
    if user := leaver.person.user:
        ManagerNotes.objects.filter(updated_by=user.username).update(updated_by=leaver.new_username)
        ManagerNotes.history.filter(updated_by=user.username).update(updated_by=leaver.new_username)
        PersonEvent.objects.filter(source=user.username).update(source=leaver.new_username)


SCRUBBER = Scrubber(
    covers=[
        "Person",
        "ChannelBinding",
        "BindingCode",
        "EscalationStop",
        "Leave",
        "ManagerNotes",
        "WorkState",
        "PersonEvent",
    ],
    harmless={
        **dict.fromkeys(["Department", "Policy", "CalendarDay"], "The company's settings."),
        **dict.fromkeys(["BriefTimer", "Change"], "Times, beside a person's id."),
    },
    objection=_objection,
    erase=_erase,
)
