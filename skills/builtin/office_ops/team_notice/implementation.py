from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from outreach import chat
from outreach.models import Message
from people.calendar import company_calendar
from people.models import Person, Policy
from people.speaking import as_for
from people.worktime import working_time
from skills import sending
from skills.builtin.office_ops import times
from skills.builtin.office_ops.feishu import listed
from skills.builtin.office_ops.team_notice.rules import audience
from skills.calls.runs import locked
from skills.contacts.search import label
from skills.kit import SkillError
from skills.models import Run
from skills.models.notices import Receipt
from skills.receipts import GOT_IT
from skills.schedules import keeping
from skills.schedules.rhythm import Kind, Rhythm

WORKING_HOURS_TO_CONFIRM = 4
CARDS_A_BURST, BETWEEN_BURSTS = 5, timedelta(seconds=3)


def notify_team(run: Run, team: str, text: str) -> str:
    """Send each of a team a notice, with a button to confirm it."""
    people, hours = audience(run.person, team), times.hours_of(run)
    list_at = hours.after(timezone.now(), WORKING_HOURS_TO_CONFIRM).astimezone(hours.zone)
    lines = [
        _("I am sending the notice to its recipients (%(count)d), each in their working hours.")
        % {"count": len(people)}
    ]
    leaving = _spread(people)
    with locked(run):
        if run.is_told_to_stop:
            raise SkillError(_("I have stopped."))
        for person, at in leaving.items():
            with as_for(person):
                lead = _("A notice from %(sender)s, who will see whether you have confirmed it.")
                words = f"{lead % {'sender': label(run.person)}}\n\n{text}"
                message = sending.relay_card(
                    run.request.fact, person, words, [chat.Button(_("Got it"), GOT_IT, run.pk)], at
                )
            run.receipts.create(person=person, message=message)
        # Someone with no schedule to spare can still ask for the list.
        with suppress(SkillError):
            once = Rhythm(Kind.ONCE, list_at.time().replace(second=0, microsecond=0), only_on=list_at.date())
            keeping.create(run.person, once, f"/unconfirmed {run.pk}")
            lines.append(
                _("At %(when)s I will tell you who has not confirmed.") % {"when": times.moment_words(list_at)}
            )
    return "\n".join([*lines, _("To see that at any time: /unconfirmed %(number)d") % {"number": run.pk}])


def list_unconfirmed(run: Run, number: int = 0) -> str:
    """Who has not confirmed one of the person's own notices."""
    theirs = run.person.runs.filter(shortcut="notify_team", receipts__isnull=False)
    if (notice := (theirs.filter(pk=number) if number else theirs).first()) is None:
        raise SkillError(_("I have sent no such notice for you."))
    receipts = list(notice.receipts.select_related("person", "message"))
    waiting = defaultdict(list)
    for receipt in receipts:
        if not receipt.confirmed_at:
            waiting[_standing(receipt)].append(receipt.person)
    counts = {"done": sum(bool(each.confirmed_at) for each in receipts), "all": len(receipts)}
    start = Truncator(notice.args.get("text", "")).chars(40)
    lines = [_("“%(notice)s”: %(done)d of %(all)d have confirmed.") % (counts | {"notice": start})]
    return "\n".join([*lines, *(words % {"names": listed(people)} for words, people in waiting.items())])


def _spread(people: list[Person]) -> dict[Person, datetime]:
    """These share a lane with replies and emergencies, which must not wait behind a whole department."""
    policy, now = Policy.current(), timezone.now()
    calendar = company_calendar(policy)
    return {
        person: working_time(person, policy, calendar).next_working(now) + place // CARDS_A_BURST * BETWEEN_BURSTS
        for place, person in enumerate(people)
    }


def _standing(receipt: Receipt) -> str:
    """Nobody is said not to have confirmed what has not reached them."""
    match receipt.message and receipt.message.status:
        case Message.Status.SENT:
            return _("Not confirmed: %(names)s")
        case Message.Status.READY:
            return _("Still to be delivered: %(names)s")
        case Message.Status.UNKNOWN:
            return _("May not have been delivered: %(names)s")
    return _("Not delivered: %(names)s")
