"""What a manager can do from the console. Where a manager may be None, that is an admin acting for any team."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns import decisions, lifecycle
from concerns.intents import current_turn, live_turns
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from outreach import answers, engine
from outreach.answers import FURTHEST_DATE, Refused
from outreach.models import Answer, TeamHold
from outreach.questions import MANAGER
from outreach.review import review
from people.models import Person, Policy
from people.org import chain_of, team_of
from stages.nudges import nudge


def approvals_for(manager: Person) -> QuerySet[Intent]:
    """Also those whose card is still at the gate: someone at the console need not wait for it."""
    undecided = (Intent.Status.WAITING, Intent.Status.CARDED, Intent.Status.SENT)
    return manager.intents.filter(kind=Intent.Kind.APPROVAL, status__in=undecided, void_reason="")


def team_concerns(manager: Person | None) -> QuerySet[Concern]:
    concerns = lifecycle.open_concerns().exclude(topic=Reason.SILENCE)
    if manager is None:
        return concerns
    team = team_of(manager)
    in_their_team = Q(turns__is_over=False, turns__person__in=team)
    brought_to_them = Q(intents__recipient=manager, intents__kind=Intent.Kind.ESCALATE, intents__void_reason="")
    return concerns.filter(
        Q(owner__in=team)
        | Q(pk__in=concerns.filter(in_their_team))
        | Q(pk__in=concerns.filter(brought_to_them, intents__status=Intent.Status.SENT))
    )


@transaction.atomic
def decide(manager: Person, concern_id: int, meaning: Answer.Meaning, colleague: Person | None = None) -> None:
    concern = _open_concern(concern_id)
    answer = Answer(person=manager, meaning=meaning, colleague=colleague)
    if meaning in MANAGER:
        theirs = [turn for turn in live_turns(concern) if _manages(manager, turn.person)]
        turn = theirs[0] if theirs else live_turns(concern)[0] if _manages(manager, concern.owner) else None
        if turn is None:
            raise Refused(_("This matter is not in your team."))
        answers.apply(turn, answer)
    elif approval := approvals_for(manager).filter(concern=concern).last():
        answers.answer_question(approval, answer)
    else:
        raise Refused(_("This no longer needs an answer from you."))
    nudge()


@transaction.atomic
def follow_backlog(manager: Person | None, concern_id: int) -> None:
    concern = _backlog(manager, concern_id)
    decisions.record(concern, Decision.Action.OPENED, Reason.BACKLOG_FOLLOWED, manager)
    turn = current_turn(concern)
    engine.ask(turn, turn.person, turn.reason)
    nudge()


@transaction.atomic
def ignore_backlog(manager: Person | None, concern_id: int) -> None:
    engine.resolve(_backlog(manager, concern_id), Reason.BACKLOG_IGNORED, manager)


def hold_team(manager: Person, until: datetime, note: str = "") -> TeamHold:
    if not manager.direct_reports.exists():
        raise Refused(_("You have no team to put on hold."))
    if not timezone.now() < until <= timezone.now() + FURTHEST_DATE:
        raise Refused(_("Please choose a time in the future, within a year."))
    return manager.holds.create(until=until, note=note)


def lift_hold(manager: Person, hold_id: int) -> None:
    hold = manager.holds.filter(pk=hold_id, lifted_at=None).first()
    if hold is None:
        raise Refused(_("You have no such hold."))
    hold.lifted_at = timezone.now()
    hold.save()


def _manages(manager: Person, person: Person) -> bool:
    return person.pk in team_of(manager) or any(seat.person == manager for seat in chain_of(person))


def _open_concern(concern_id: int) -> Concern:
    if team_concerns(None).filter(pk=concern_id).exists():
        concern = lifecycle.lock(concern_id)
        review(concern, Policy.current())
        if concern.is_open:
            return concern
    raise Refused(_("This matter is closed."))


def _backlog(manager: Person | None, concern_id: int) -> Concern:
    concern = _open_concern(concern_id)
    if manager and not _manages(manager, concern.owner):
        raise Refused(_("This matter is not in your team."))
    if concern.state != Concern.State.BACKLOG:
        raise Refused(_("This matter is no longer in the backlog."))
    return concern
