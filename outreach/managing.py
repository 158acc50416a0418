"""What a manager can do from the console. Where a manager may be None, that is an admin acting for any team."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns import lifecycle
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from concerns.titles import headline
from outreach.answers import Refused, taking
from outreach.answers.questions import MANAGER
from outreach.answers.taking import FURTHEST_DATE
from outreach.ladder import moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer, TeamHold
from outreach.snapshot import deciding
from people.models import Person
from people.org import people_under
from stages.nudges import nudge

UNDECIDED = (Intent.Status.WAITING, Intent.Status.CARDED, Intent.Status.SENT)


def approvals_for(manager: Person) -> QuerySet[Intent]:
    """Also those whose card is still at the gate: someone at the console need not wait for it."""
    return manager.intents.filter(kind=Intent.Kind.APPROVAL, status__in=UNDECIDED, void_reason="")


def team_concerns(manager: Person | None) -> QuerySet[Concern]:
    concerns = lifecycle.open_concerns()
    if manager is None:
        return concerns
    team = people_under(manager)
    in_their_team = lifecycle.permitted_turns().filter(is_over=False, person__in=team)
    brought_to_them = Q(intents__recipient=manager, intents__kind=Intent.Kind.ESCALATE, intents__void_reason="")
    return concerns.filter(
        Q(owner__in=team)
        | Q(pk__in=in_their_team.values("concern"))
        | Q(pk__in=concerns.filter(brought_to_them, intents__status=Intent.Status.SENT))
    )


def decide(
    manager: Person, concern_id: int, meaning: Answer.Meaning, colleague: Person | None = None, seen: int | None = None
) -> None:
    """`seen` is the id of the newest answer of all when the manager looked."""
    with _open_matter(concern_id, manager, colleague) as matter:
        people = matter.company.people
        answer = Answer(person=people[manager.pk], meaning=meaning, colleague=colleague and people[colleague.pk])
        approvals = [each for each in matter.intents_of(None, Intent.Kind.APPROVAL, to=manager) if not each.void_reason]
        if meaning in MANAGER:
            theirs = [turn for turn in matter.live_turns if matter.company.manages(manager, turn.person)]
            if not (theirs or matter.company.manages(manager, matter.concern.owner)):
                raise Refused(_("This matter is not in your team."))
            _check_nothing_new(matter, seen)
            taking.apply(matter, (theirs or matter.live_turns)[0], answer)
        elif approvals and approvals[-1].status in UNDECIDED:
            _check_nothing_new(matter, seen)
            taking.answer_question(matter, approvals[-1], answer)
        else:
            raise Refused(_("This no longer needs an answer from you."))


def follow_backlog(manager: Person | None, concern_id: int) -> None:
    with _open_matter(concern_id, manager) as matter:
        _check_backlog(matter, manager)
        matter.record(Decision.Action.OPENED, Reason.BACKLOG_FOLLOWED, manager)
        moves.ask(matter, matter.turn, matter.turn.person, matter.turn.reason)


def ignore_backlog(manager: Person | None, concern_id: int) -> None:
    with _open_matter(concern_id, manager) as matter:
        _check_backlog(matter, manager)
        moves.resolve(matter, Reason.BACKLOG_IGNORED, manager)


@transaction.atomic
def hold_team(manager: Person, until: datetime, note: str = "") -> TeamHold:
    if not manager.direct_reports.exists():
        raise Refused(_("You have no team to put on hold."))
    if not timezone.now() < until <= timezone.now() + FURTHEST_DATE:
        raise Refused(_("Please choose a time in the future, within a year."))
    # The lock makes a double tap one hold.
    Person.objects.select_for_update(no_key=True).get(pk=manager.pk)
    same = manager.holds.filter(until=until, note=note, lifted_at=None).first()
    return same or manager.holds.create(until=until, note=note)


def lift_hold(manager: Person, hold_id: int) -> None:
    hold = manager.holds.filter(pk=hold_id).first()
    if hold is None:
        raise Refused(_("You have no such hold."))
    if hold.lifted_at is None:
        hold.lifted_at = timezone.now()
        hold.save()


def _check_nothing_new(matter: Matter, seen: int | None) -> None:
    newer = [each for each in matter.clear_answers if seen is not None and each.pk > seen]
    if not newer:
        return
    answer = " ".join(map(str, filter(None, [newer[-1].get_meaning_display(), newer[-1].colleague])))
    sentence = _("“%(title)s” was left as it is: since you opened the page, %(name)s has answered “%(answer)s”.")
    raise Refused(sentence % {"title": headline(matter.item.title), "name": newer[-1].person, "answer": answer})


@contextmanager
def _open_matter(concern_id: int, *people: Person | None) -> Iterator[Matter]:
    with deciding(concerns=[concern_id], people=[each.pk for each in people if each]) as snapshot:
        if matter := snapshot.matters.get(concern_id):
            review(matter)
        if matter is None or not matter.concern.is_open:
            raise Refused(_("This matter is closed."))
        yield matter
        nudge()


def _check_backlog(matter: Matter, manager: Person | None) -> None:
    if manager and not matter.company.manages(manager, matter.concern.owner):
        raise Refused(_("This matter is not in your team."))
    if matter.concern.state != Concern.State.BACKLOG:
        raise Refused(_("This matter is no longer in the backlog."))
