from django.utils.translation import gettext as _

from people import own_time
from skills.builtin.my_time import changes
from skills.calls.runs import locked
from skills.models import Run

__all__ = ["add_leave", "cancel_leave", "set_brief", "set_delegate", "set_hours"]


def add_leave(run: Run, days: str) -> str:
    """Note that this person is away."""
    with locked(run):
        leave = changes.new_leave(run)
        leave.save()
    message = _(
        "I have noted your leave, %(days)s, and will not ask you about work then. This is no request for leave."
    )
    return message % {"days": changes.in_words(leave)}


def cancel_leave(run: Run, day: str = "") -> str:
    """Take back this person's leave."""
    with locked(run):
        leave = changes.leave_to_cancel(run)
        days = changes.in_words(leave)
        own_time.cancel_leave(leave)
    return _("I no longer have you down as away on %(days)s.") % {"days": days}


def set_delegate(run: Run, name: str) -> str:
    """Name who stands in while this person is on leave."""
    with locked(run):
        run.person.delegate = changes.delegate(run)
        run.person.save(update_fields=["delegate"])
    return _("Your delegate during leave is now: %(name)s") % {"name": changes.delegate_in_words(run)}


def set_hours(run: Run, start: str, end: str) -> str:
    """Set this person's own working hours."""
    with locked(run):
        person = changes.hours(run).save()
    hours = {"start": f"{person.work_hours_start:%H:%M}", "end": f"{person.work_hours_end:%H:%M}"}
    return _("Your hours are now %(start)s to %(end)s.") % hours


def set_brief(run: Run, at: str) -> str:
    """Move, stop or resume this person's daily brief."""
    with locked(run):
        form = changes.brief(run)
        person = form.save()
    if not person.wants_brief:
        return _("I have stopped your daily brief. Send /brief on to have it again.")
    clock = person.brief_at or form.policy.brief_at
    return _("Your brief now comes at %(time)s on working days, if anything is new.") % {"time": f"{clock:%H:%M}"}
