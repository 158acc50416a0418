"""What each message has to say. The model puts it in its own words; with no model it goes as it stands."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from concerns.models import Intent, SensitiveTopic
from concerns.reasons import Reason
from outreach.matter import Matter
from outreach.models import Answer
from outreach.wording.answers import conclusion, names

Kind, Meaning = Intent.Kind, Answer.Meaning

# The reason for an intent says what it is about. %(name)s is the person it concerns; %(blocked)s waits for them;
# %(by)s is whoever gave the answer that it follows from.
SENTENCES = {
    Reason.OVERDUE: _("This is past its due date and I have seen no recent progress. How is it going?"),
    Reason.REVIEW_WAITING: _("This review has been waiting for a while. When could you look at it?"),
    Reason.APPROVAL_WAITING: _("This approval has been waiting for a while. When could you look at it?"),
    Reason.INCIDENT: _("This incident is open and in your name. How do things stand?"),
    Reason.PIPELINE_RED: _("The pipeline has been red since your push. Could you take a look?"),
    Reason.PROMISE_DUE: _("I understood that you meant to do this by then, though I may be wrong. How is it going?"),
    Reason.DUE_SOON: _("This is still open. How is it going?"),
    Reason.MORNING_BRIEF: _("This is new in your brief, or has changed."),
    Reason.GONE_QUIET: _("This has no due date, and I have seen nothing happen on it for a while. How is it going?"),
    Reason.FLAGGED: _("From talk in a group, this may be at risk, though I may have misread it. How is it going?"),
    Reason.DATE_PASSED: _("The agreed date has passed, and this is still open. How is it going?"),
    Reason.TIME_TO_ASK_AGAIN: _("Some time has passed, and this is still open. How is it going?"),
    Reason.NAMED_BLOCKER: _("%(blocked)s needs something from you to move this on. When could you get to it?"),
    Reason.HANDED_OVER: _("%(by)s has handed this to you. When could you get to it?"),
    Reason.NUDGED: _("%(askers)s asked me how this is going. Where does it stand?"),
    Reason.QUESTIONED: _("%(by)s has a question about this. Could you answer it?"),
    Reason.DECIDED: _("%(by)s has decided how to go on with this."),
    Reason.BLOCKER_DISMISSED: _("%(by)s has decided that I should stop asking %(name)s, so this is back with you."),
    Reason.DISMISSED: _("%(by)s has decided that I should stop following this up."),
    Reason.MISREAD: _("%(name)s has taken back what I last told you about this, so please disregard it."),
    Reason.NO_ANSWER: _("This is still unsettled, so I am bringing it to you. How would you like to go on?"),
    Reason.UNREACHABLE: _("This needs attention, and I could not reach %(unreached)s. How would you like to go on?"),
    Reason.NOT_MINE: _("This needs the right person to take it on. Who should that be?"),
    Reason.NEEDS_HELP: _("%(name)s's work on this is blocked and could use your help. How would you like to go on?"),
    Reason.CIRCLE: _("The people on this are waiting for each other. How would you like to go on?"),
    Reason.NEW_MANAGER: _(
        "This matter of %(name)s's is still open, and now falls to you. How would you like to go on?"
    ),
    Reason.PRIORITY_RAISED: _("This had stalled, and has since become more urgent. How would you like to go on?"),
    Reason.OTHER_DEPARTMENT: _(
        "%(blocked)s is waiting for %(name)s, who is in another department. May I ask %(name)s when it can be done?"
    ),
    Reason.DELICATE: _("This touches people, budget or a delicate topic. May I ask %(name)s how it is going?"),
    Reason.IMPORTANT: _("Just so you know: as this is important, I have asked %(name)s about it. No answer is needed."),
    Reason.BLOCKER_ASKED: _(
        "%(blocked)s needs %(name)s's help with this, so I have asked. Anything you can do to make room for it is "
        "welcome. No answer is needed."
    ),
    Reason.REPEATED_DELAY: _(
        "Just so you know: %(name)s has moved the date for this several times, and may welcome support. "
        "No answer is needed."
    ),
    Reason.UNBLOCKED: _("What you were waiting for from %(name)s is done, so you can go on."),
    Reason.APPROVAL_REFUSED: _(
        "I did not get approval to ask %(name)s, so I have not. You may want to talk it over with your manager."
    ),
    Reason.APPROVAL_LAPSED: _(
        "Approval to ask %(name)s did not come in time, so I have not asked. You may want to talk it over with your "
        "manager."
    ),
    Reason.SENSITIVE: _(
        "The topic of %(topic)s came up while I was following up work with %(name)s. "
        "I have stopped, and leave it to you."
    ),
}


# Where the same reason reads differently in news than in a question.
NEWS = {
    (Kind.UPDATE, Reason.HANDED_OVER): _("%(by)s has handed this to %(colleague)s, whom I will ask from now on."),
    (Kind.ANSWER, Reason.ANSWERED): _("You wanted to know about this. From %(by)s: %(conclusion)s."),
    (Kind.ANSWER, Reason.NO_ANSWER): _("You wanted to know about this. I have no news from %(name)s to pass on yet."),
    (Kind.ANSWER, Reason.UNREACHABLE): _("You wanted to know about this, but I could not reach %(name)s."),
    (Kind.ANSWER, Reason.MOVED_ON): _("You wanted to know about this, and I have stopped asking. %(ending)s"),
}
BEHIND = {
    Reason.HANDED_OVER: [Meaning.HAND_TO],
    Reason.QUESTIONED: [Meaning.QUESTION],
    Reason.DECIDED: [Meaning.DECIDE],
    Reason.DISMISSED: [Meaning.DISMISS],
    Reason.BLOCKER_DISMISSED: [Meaning.DISMISS],
}


def plain_statement(matter: Matter, intent: Intent) -> str:
    if intent.kind == Kind.REMIND:
        if has_replied(matter, intent):
            return gettext("Thank you for your earlier reply. This is still open: how should it go on?")
        return gettext("You may have missed my last message about this. Could you let me know where it stands?")
    topic, turn, reason = matter.concern.sensitive_topic, matter.turn_of(intent), Reason(intent.reason)
    unreached = [each for each in matter.intents_of(turn, *Intent.LADDER) if each.status == Intent.Status.UNREACHABLE]
    answer = matter.last_answer(*BEHIND.get(reason, ()), before=intent)
    if (intent.kind, reason) == (Kind.ANSWER, Reason.ANSWERED) and answer and answer.meaning == Meaning.TELL:
        if answer.words:
            return gettext("You wanted to know about this, and %(name)s has answered.") % {"name": answer.person}
        # They have withheld it since, and there is nothing else to their answer.
        reason = Reason.NO_ANSWER
    return str(NEWS.get((Kind(intent.kind), reason)) or SENTENCES[reason]) % {
        "name": intent.about,
        "blocked": turn.blocks,
        "unreached": unreached and unreached[-1].recipient,
        "topic": topic and SensitiveTopic(topic).label,
        "askers": names(matter.askers),
        "ending": Reason(matter.concern.reason).label,
        "by": answer.person if answer else gettext("A manager"),
        "colleague": answer and answer.colleague,
        "conclusion": answer and conclusion(answer, intent.recipient),
    }


def has_replied(matter: Matter, reminder: Intent) -> bool:
    """L7: whether they have said anything at all since they were asked."""
    asked = [each for each in matter.questions(to=reminder.recipient) if each.kind != Kind.REMIND and each.sent_at]
    theirs = [
        each for each in matter.all_answers if each.person == reminder.recipient and each.meaning != Meaning.NUDGE
    ]
    return any(each.recorded_at >= last.created_at for each in theirs for last in asked[-1:])
