from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from concerns.reasons import reason_choices
from facts.models import WorkItem
from people.models import Person


class Level(models.IntegerChoices):
    NONE = 0, _("None")
    LOW = 1, _("Low")
    MEDIUM = 2, _("Medium")
    HIGH = 3, _("High")


class SensitiveTopic(models.TextChoices):
    PAY = "pay", _("pay")
    DISMISSAL = "dismissal", _("someone's continued employment")
    PERSONNEL = "personnel", _("a personnel matter")


class Concern(models.Model):
    """Our follow-up on one matter. Change it through `concerns.lifecycle`, in a locked snapshot."""

    class State(models.TextChoices):
        BACKLOG = "backlog", _("Backlog")
        CONTACTING = "contacting", _("About to contact")
        WAITING = "waiting", _("Waiting for an answer")
        QUIET = "quiet", _("Quiet for now")
        STALLED = "stalled", _("Stalled")
        CLOSED = "closed", _("Closed")

    item = models.ForeignKey(WorkItem, models.PROTECT, related_name="concerns", verbose_name=_("work item"))
    owner = models.ForeignKey(Person, models.PROTECT, related_name="+", verbose_name=_("owner"))
    holder = models.ForeignKey(Person, models.PROTECT, related_name="+", verbose_name=_("now with"))
    topic = models.CharField(_("topic"), max_length=30, choices=reason_choices)
    assessment = models.JSONField(_("assessment"), default=dict)
    state = models.CharField(_("state"), max_length=12, choices=State, db_index=True)
    reason = models.CharField(_("reason for the state"), max_length=30, choices=reason_choices)
    sensitive_topic = models.CharField(_("sensitive topic"), max_length=12, choices=SensitiveTopic, blank=True)

    # A wait is stored by its start. Its end depends on leave and policy, so `due_at` only says when to look again.
    wait_from = models.DateTimeField(null=True)
    due_at = models.DateTimeField(_("next look"), null=True, db_index=True)

    # Where to go on from, once a question aside is over or a sensitive topic is taken back. See ladder.bookmarks.
    bookmark = models.JSONField(default=dict, editable=False)
    # Whoever heard of the sensitive topic has said that the matter is to be followed all the same.
    is_put_back = models.BooleanField(default=False, editable=False)
    escalated_at = models.DateTimeField(null=True, editable=False)

    opened_at = models.DateTimeField(_("opened"), default=timezone.now)
    closed_at = models.DateTimeField(_("closed"), null=True)
    closed_revision = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["item"], condition=~models.Q(state="closed"), name="one_open_concern_per_matter"
            )
        ]
        verbose_name = _("concern")
        verbose_name_plural = _("concerns")

    def __str__(self) -> str:
        return f"#{self.pk} {self.item_id}"

    @property
    def is_open(self) -> bool:
        return self.state != self.State.CLOSED


class Turn(models.Model):
    """One person's turn with a matter: they are asked, and the ladder climbs their chain.

    Turns stack. Naming a blocker puts the blocker's turn on top, and finishing it uncovers the one beneath.
    """

    concern = models.ForeignKey(Concern, models.CASCADE, related_name="turns")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    reason = models.CharField(max_length=30, choices=reason_choices)
    blocks = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    is_delicate = models.BooleanField(default=False)
    is_approved = models.BooleanField(default=False)
    is_over = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.person} on {self.concern}"


class Intent(models.Model):
    """A decision to tell one person one thing. One with no concern is a notice; see outreach.notices."""

    class Kind(models.TextChoices):
        ASK = "ask", _("Question")
        REMIND = "remind", _("Reminder")
        ESCALATE = "escalate", _("Escalation")
        APPROVAL = "approval", _("Request for approval")
        REPORT = "report", _("Report")
        UPDATE = "update", _("Update")
        SENSITIVE = "sensitive", _("Sensitive notice")
        DECISION = "decision", _("A manager's decision")
        QUESTION = "question", _("A manager's question")
        ANSWER = "answer", _("An answer passed on")
        HEADS_UP = "heads_up", _("Early warning")
        BRIEF = "brief", _("Morning brief")
        WARNING = "warning", _("Warning from the audit")

    class Status(models.TextChoices):
        WAITING = "waiting", _("At the gate")
        CARDED = "carded", _("In the outbox")
        DRAFTED = "drafted", _("Draft")
        SENT = "sent", _("Sent")
        UNREACHABLE = "unreachable", _("Could not be reached")
        DROPPED = "dropped", _("Dropped")

    class Authorization(models.IntegerChoices):
        SEND = 1, _("Level 1: send")
        REPORT = 2, _("Level 2: send, then report")
        APPROVE = 3, _("Level 3: approval first")

    LADDER = (Kind.ASK, Kind.REMIND, Kind.ESCALATE)
    # The kinds that want an answer, and so move the concern. The others only inform.
    QUESTIONS = (*LADDER, Kind.APPROVAL, Kind.QUESTION)
    # What one colleague said for another. It waits for no cooldown.
    PASSED_ON = (Kind.DECISION, Kind.QUESTION, Kind.ANSWER)
    UNSENT = (Status.WAITING, Status.CARDED, Status.DRAFTED)

    concern = models.ForeignKey(Concern, models.CASCADE, null=True, related_name="intents", verbose_name=_("concern"))
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, related_name="intents")
    # Only for a notice: the item that it is about, if any, and what else its kind needs in order to word it.
    item = models.ForeignKey(WorkItem, models.PROTECT, null=True, related_name="notices")
    content = models.JSONField(default=dict)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    reason = models.CharField(_("reason"), max_length=30, choices=reason_choices)
    recipient = models.ForeignKey(Person, models.PROTECT, related_name="intents", verbose_name=_("to"))
    # For an escalation: the manager whose place in the chain it went to. A delegate receives it in their stead.
    seat = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    about = models.ForeignKey(Person, models.PROTECT, related_name="+", verbose_name=_("about"))
    authorization_level = models.PositiveSmallIntegerField(
        _("authorization"), choices=Authorization, default=Authorization.SEND
    )
    urgency = models.PositiveSmallIntegerField(_("urgency"), choices=Level)
    escalation_round = models.PositiveSmallIntegerField(_("round"), default=1)

    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.WAITING)
    created_at = models.DateTimeField(_("decided"), default=timezone.now)
    check_at = models.DateTimeField(_("next look"), null=True, db_index=True)
    sent_at = models.DateTimeField(_("sent"), null=True)

    # A manager's question or a colleague's nudge, or its reminder. The ladder waits meanwhile.
    is_aside = models.BooleanField(default=False)
    is_answered = models.BooleanField(default=False)
    void_reason = models.CharField(max_length=30, choices=reason_choices, blank=True)
    redraw_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("intent")
        verbose_name_plural = _("intents")

    def __str__(self) -> str:
        return f"{self.get_kind_display()} → {self.recipient}"

    @property
    def subject(self) -> WorkItem | None:
        return self.concern.item if self.concern else self.item

    @property
    def is_standing(self) -> bool:
        """It reached someone, and can still be answered."""
        return self.kind in self.QUESTIONS and self.status == self.Status.SENT and not self.void_reason


class Decision(models.Model):
    """One line of the record: something done, or not done, and why."""

    class Action(models.TextChoices):
        LEFT_ALONE = "left_alone", _("Left alone")
        OPENED = "opened", _("Noticed")
        INTENDED = "intended", _("Decided to write")
        HELD = "held", _("Held back")
        DROPPED = "dropped", _("Not sent")
        WAITED = "waited", _("Waiting")
        STALLED = "stalled", _("Stalled")
        CLOSED = "closed", _("Closed")

    # Empty for a decision about a notice.
    item = models.ForeignKey(WorkItem, models.PROTECT, null=True, related_name="decisions", verbose_name=_("work item"))
    concern = models.ForeignKey(Concern, models.CASCADE, null=True, related_name="decisions")
    intent = models.ForeignKey(Intent, models.CASCADE, null=True, related_name="decisions")
    action = models.CharField(_("decision"), max_length=12, choices=Action)
    reason = models.CharField(_("reason"), max_length=30, choices=reason_choices)
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", verbose_name=_("person"))
    until = models.DateTimeField(_("until"), null=True)
    at = models.DateTimeField(_("when"), default=timezone.now)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("decision")
        verbose_name_plural = _("decisions")

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.get_reason_display()}"
