from people.models.briefs import BriefTimer
from people.models.changes import Change
from people.models.org import Department
from people.models.person import BindingCode, ChannelBinding, EscalationStop, Leave, Person
from people.models.policy import CalendarDay, Policy
from people.models.records import ManagerNotes, PersonEvent, WorkState

__all__ = [
    "BindingCode",
    "BriefTimer",
    "CalendarDay",
    "Change",
    "ChannelBinding",
    "Department",
    "EscalationStop",
    "Leave",
    "ManagerNotes",
    "Person",
    "PersonEvent",
    "Policy",
    "WorkState",
]
