"""Z4: pay and dismissal end the conversation on a matter. Whoever raised it can take that back, until it has gone."""

from django.utils.translation import gettext as _

from concerns.intents import drop
from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import Fact
from outreach.answers import Refused
from outreach.answers.questions import can_be_put_back
from outreach.answers.responses import respond
from outreach.answers.taking import answer_question
from outreach.chat import Button
from outreach.ladder import bookmarks, moves
from outreach.ladder.review import review
from outreach.matter import Matter
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot
from people.models import Person

WITHDRAW, PASS_ON, PUT_BACK = "withdraw", "pass_on_", "put_back"


def keep_as_unclear(matter: Matter, fact: Fact, question: Intent) -> bool:
    """A6. False if the question turns out to need no answer any more."""
    answer = Answer(person=question.recipient, meaning=Answer.Meaning.UNCLEAR, fact=fact, given_at=fact.occurred_at)
    try:
        answer_question(matter, question, answer)
    except Refused:
        return False
    return True


def hear(snapshot: Snapshot, fact: Fact, questions: list[Intent], topic: str) -> None:
    """`questions` are those that the words may be about. Unless that is exactly one, none of them ends."""
    kept = [each for each in questions if keep_as_unclear(snapshot.matters[each.concern_id or 0], fact, each)]
    if len(kept) == 1:
        matter = snapshot.matters[kept[0].concern_id or 0]
        moves.end_for_sensitive(matter, topic)
        moves.notify_sensitive(matter, about=kept[0].recipient)
        stopped = _("That is not a topic I handle, so I have stopped following this up.")
        notice = next((each for each in matter.unsent if each.kind == Intent.Kind.SENSITIVE), None)
        _say_what_follows(snapshot, fact, notice, stopped, can_withdraw=True)
        return
    lines, buttons = [_("That is not a topic I handle, and I have not passed it on.")], []
    if kept and (reader := snapshot.company.sensitive_recipient) and reader.pk != fact.person_id:
        buttons = [Button(_("Tell %(name)s that I raised this") % {"name": reader}, PASS_ON + topic, None)]
    last = _("The work that I asked about stays as it was.") if kept else _("Please take it to your manager or HR.")
    respond(snapshot, fact, [*lines, last], buttons=buttons)


def pass_on(snapshot: Snapshot, fact: Fact, person: Person, topic: str) -> None:
    """For a topic that is about no one matter."""
    notice = moves.pass_on_topic(snapshot.plan, snapshot.company, person, topic)
    _say_what_follows(snapshot, fact, notice, _("That is not a topic I handle."), can_withdraw=notice is not None)


def _say_what_follows(snapshot: Snapshot, fact: Fact, notice: Intent | None, first: str, can_withdraw: bool) -> None:
    then = _("Please take it to HR.")
    if notice:
        then = _("I will tell %(name)s that you raised this kind of topic, and not what you said.")
        then %= {"name": notice.recipient}
    buttons = [Button(_("Take it back, and tell nobody") if notice else _("Take it back"), WITHDRAW, None)]
    respond(snapshot, fact, [first, then], buttons=buttons if can_withdraw else [])


def withdraw(snapshot: Snapshot, reply: Message) -> str:
    """The reply then counts as one with no clear answer. The snapshot holds the notices about its person."""
    matter = next((each for each in snapshot.matters.values() if _was_ended_by(each, reply)), None)
    own = [each for each in snapshot.notices if each.created_at <= reply.created_at][-1:]
    notices = matter.intents_of(None, Intent.Kind.SENSITIVE) if matter else own
    notices = [each for each in notices if not each.void_reason]
    if any(map(_may_have_left, notices)):
        raise Refused(_("It is too late: I have told %(name)s already.") % {"name": notices[-1].recipient})
    if not reply.buttons:
        raise Refused(_("That has been taken back already."))
    if not (matter or notices):
        raise Refused(_("The matter has moved on since, so that cannot be taken back."))
    drop(snapshot.plan, notices, Reason.MISREAD)
    if matter:
        _reopen(matter, Reason.MISREAD)
    done = _("Taken back. I will tell nobody.")
    snapshot.plan.set(reply, buttons=[], preface=done, text=done)
    return done


def _was_ended_by(matter: Matter, reply: Message) -> bool:
    is_its_reply = any(each.fact_id == reply.in_reply_to_id for each in matter.answers)
    return is_its_reply and matter.concern.reason == Reason.SENSITIVE and not matter.concern.is_open


def _may_have_left(notice: Intent) -> bool:
    return notice.status == Intent.Status.SENT or notice.sections.filter(message__in_doubt_since__isnull=False).exists()


def put_back(matter: Matter | None, notice: Intent | None) -> str:
    """Whoever heard of the topic says that the work is to be followed all the same."""
    if not (matter and notice and can_be_put_back(matter, notice)):
        raise Refused(_("The matter has moved on since, so that cannot be taken back."))
    matter.plan.set(matter.concern, is_put_back=True)
    _reopen(matter, Reason.PUT_BACK)
    return _("I will follow the work up as before.") if matter.concern.is_open else _("This matter is closed.")


def _reopen(matter: Matter, why: Reason) -> None:
    if matter.concerns[-1] == matter.concern:
        matter.plan.set(matter.concern, sensitive_topic="")
        bookmarks.rewind(matter, matter.concern.bookmark, why)
        review(matter)
