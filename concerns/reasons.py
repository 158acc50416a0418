"""Every reason Qinghai can give for acting, waiting or keeping quiet. Each label stands as a sentence by itself."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _


class Reason(models.TextChoices):
    # Why a matter needs attention.
    OVERDUE = "overdue", _("It is past due, with no recent activity.")
    REVIEW_WAITING = "review_waiting", _("The review has been waiting for a long time.")
    APPROVAL_WAITING = "approval_waiting", _("The approval has been waiting for a long time.")
    INCIDENT = "incident", _("An incident is open.")
    PIPELINE_RED = "pipeline_red", _("The default branch's pipeline has stayed red.")
    PROMISE_DUE = "promise_due", _("The time named in a chat or a meeting has passed.")
    SILENCE = "silence", _("There has been no activity for several working days, which is unusual.")
    GONE_QUIET = "gone_quiet", _("It has no due date, and has not moved for a long time.")
    FLAGGED = "flagged", _("A remark in a group chat suggested that it is at risk.")
    IN_DANGER = "in_danger", _("As things stand, it may miss its due date.")
    DUE_SOON = "due_soon", _("Its owner told me how it stands before it fell due.")
    MORNING_BRIEF = "morning_brief", _("It is in your daily brief, which you can move or stop on your own page.")

    # Why it does not, or no longer does.
    NUDGE_OVER = "nudge_over", _("It was asked about at a colleague's wish, and is not late.")
    ITEM_DONE = "item_done", _("The source says it is done.")
    ITEM_CANCELLED = "item_cancelled", _("The source says it is cancelled.")
    NOT_DUE = "not_due", _("It is not late.")
    WITHIN_GRACE = "within_grace", _("It is only a little late.")
    RECENT_ACTIVITY = "recent_activity", _("Someone has worked on it recently.")
    WAITS_FOR_OUTSIDE = "waits_for_outside", _("Its source says that it waits for someone outside.")
    FELL_DUE = "fell_due", _("It has since become overdue, which is followed up by itself.")
    OUT_OF_DANGER = "out_of_danger", _("It is no longer in danger.")
    RULE_OFF = "rule_off", _("Noticing this kind of matter is switched off.")
    SOURCE_STALE = "source_stale", _("Its source is not working, so what we know may be out of date.")
    SOURCE_OFF = "source_off", _("Its source has been switched off.")
    LOW_IMPACT = "low_impact", _("Its priority is too low to disturb anyone.")
    LOW_URGENCY = "low_urgency", _("It is not pressing.")
    NEEDS_NOBODY = "needs_nobody", _("Nobody needs to do anything.")
    LOW_CONFIDENCE = "low_confidence", _("The source is not sure enough of it.")
    NOBODY_TO_ASK = "nobody_to_ask", _("It has no owner to ask.")
    ALREADY_SETTLED = "already_settled", _("It was settled before, and is not raised again.")
    REASSIGNED = "reassigned", _("It has a new owner.")
    BACKLOG = "backlog", _("It has been late for so long that a manager chooses whether to follow it.")
    BACKLOG_IGNORED = "backlog_ignored", _("A manager chose not to follow this old matter.")
    SAID_DONE = "said_done", _("It was reported done.")
    DISMISSED = "dismissed", _("A manager stopped the follow-up.")
    NOT_A_PROMISE = "not_a_promise", _("It was not a promise.")
    LEFT_AT_THAT = "left_at_that", _("This kind of matter is never taken further.")
    SENSITIVE = "sensitive", _("A sensitive personnel topic came up.")

    # Why someone is contacted.
    NUDGED = "nudged", _("A colleague asked how it is going.")
    QUESTIONED = "questioned", _("A manager has a question about it.")
    DECIDED = "decided", _("A manager has decided how to go on.")
    BLOCKER_DISMISSED = "blocker_dismissed", _("A manager stopped the request to a colleague.")
    WRITE_FAILED = "write_failed", _("The source could not be changed as was asked.")
    BACKLOG_FOLLOWED = "backlog_followed", _("A manager chose to follow this old matter.")
    NO_ANSWER = "no_answer", _("It was not settled in time.")
    UNREACHABLE = "unreachable", _("The person before could not be reached.")
    NOT_MINE = "not_mine", _("The person asked said it is not theirs.")
    NEEDS_HELP = "needs_help", _("The person asked is blocked and needs help.")
    CIRCLE = "circle", _("The people involved are waiting for each other.")
    NEW_MANAGER = "new_manager", _("The matter now falls to a different manager.")
    PRIORITY_RAISED = "priority_raised", _("It had stalled, and has since become more urgent.")
    DATE_PASSED = "date_passed", _("The new date has passed.")
    TIME_TO_ASK_AGAIN = "time_to_ask_again", _("The agreed quiet time is over.")
    NAMED_BLOCKER = "named_blocker", _("A colleague is waiting for this person.")
    HANDED_OVER = "handed_over", _("A manager handed the matter to this person.")
    IMPORTANT = "important", _("The manager is told whenever someone is asked about an important matter.")
    BLOCKER_ASKED = "blocker_asked", _("The manager is told whenever someone is asked to unblock a colleague.")
    REPEATED_DELAY = "repeated_delay", _("The date has been moved three times or more.")
    OTHER_DEPARTMENT = "other_department", _("Asking someone in another department needs approval.")
    DELICATE = "delicate", _("Asking about people, budget or a delicate topic needs approval.")
    UNBLOCKED = "unblocked", _("The colleague who was waited for has finished.")
    APPROVAL_REFUSED = "approval_refused", _("Approval to ask was refused.")
    APPROVAL_LAPSED = "approval_lapsed", _("Approval to ask was not given in time.")

    FOUND_STUCK = "found_stuck", _("The audit found something stuck.")
    # Why a message waits.
    GATHERING = "gathering", _("Waiting a little, so that several matters can share one card.")
    OUTSIDE_HOURS = "outside_hours", _("Outside their working hours.")
    ON_LEAVE = "on_leave", _("They are on leave.")
    COOLDOWN = "cooldown", _("They heard about this matter only recently.")
    DAILY_LIMIT = "daily_limit", _("They have had their cards for today.")
    CARD_SPACING = "card_spacing", _("Another card has only just gone to them, or is on its way.")
    CHECKING_SOURCE = "checking_source", _("Asking the source first whether anything has changed.")
    LEAVE_UNKNOWN = "leave_unknown", _("Approved leave cannot be read, so the person before may be away.")
    ITEM_MISSING = "item_missing", _("Its source no longer shows it, though it may come back.")
    TEAM_HOLD = "team_hold", _("A manager has put the team's matters on hold.")
    UNREAD_ANSWER = "unread_answer", _("An answer has arrived and is still being read.")
    LEFT_TO_THE_BRIEF = "left_to_the_brief", _("Their daily brief tells them instead.")
    PAUSED = "paused", _("Sending is paused.")
    DRAFT_MODE = "draft_mode", _("Written as a draft and not sent.")
    MODEL_UNAVAILABLE = "model_unavailable", _("The model has not written a usable message yet.")
    CHANNEL_UNAVAILABLE = "channel_unavailable", _("The channel has not accepted the message yet.")

    # Why a concern waits.
    AWAITING_ANSWER = "awaiting_answer", _("Waiting for an answer.")
    AWAITING_APPROVAL = "awaiting_approval", _("Waiting for approval.")
    NEW_DATE = "new_date", _("Quiet until after the new date.")
    ON_IT = "on_it", _("Quiet, to leave time for the work.")
    WAITING_OUTSIDE = "waiting_outside", _("Quiet while they wait for someone outside the company.")
    TAKEN = "taken", _("Quiet while a manager handles it.")
    ASKED_ONCE = "asked_once", _("It is not late, so there is no reminder and no escalation.")
    PEACE = "peace", _("Quiet, to leave time for the work now that it is unblocked.")

    # Why someone cannot be reached.
    OPTED_OUT = "opted_out", _("They do not take unprompted messages.")
    HAS_LEFT = "has_left", _("They have left the company.")
    NO_CHANNEL = "no_channel", _("They have no account on record that we can write to.")
    CHANNEL_REFUSED = "channel_refused", _("Every channel refused the message for good.")

    # Why a message is dropped or a card is void.
    ANSWERED = "answered", _("An answer has come.")
    MOVED_ON = "moved_on", _("The matter has moved on.")
    LEFT_CHAIN = "left_chain", _("The matter is no longer theirs to hear of.")
    MORE_TIME = "more_time", _("Leave or a change of policy has given them more time.")
    OVERTAKEN = "overtaken", _("An escalation has told them already.")
    WENT_LIVE = "went_live", _("Sending was switched on, so the follow-up starts afresh.")
    BRIEF_IS_OVER = "brief_is_over", _("That day's brief has gone, or its day has passed.")
    MISREAD = "misread", _("The answer was taken back.")
    PUT_BACK = "put_back", _("The matter is followed up as before.")

    # Why a concern is stalled.
    CHAIN_EXHAUSTED = "chain_exhausted", _("There is nobody further to turn to.")
    QUIET_AGAIN = "quiet_again", _("It was escalated not long ago, so it is only listed for the manager.")
    DELIVERY_UNKNOWN = "delivery_unknown", _("It is not known whether the message arrived; an admin must settle it.")
    CONTENT_REFUSED = "content_refused", _("The channel refused the message's content; an admin must look at it.")
    NO_SENSITIVE_RECIPIENT = "no_sensitive_recipient", _("Nobody is set up to hear of sensitive topics.")


def reason_choices() -> list[tuple[str, Any]]:
    """Given to fields as a function, so that a new reason needs no migration."""
    return Reason.choices
