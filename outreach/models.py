import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from concerns.models import Concern, Intent, Turn
from facts.models import Fact, WorkStatus
from people.models import Person
from people.models.changes import Watched
from people.models.layers import Channel


def new_key() -> str:
    return secrets.token_hex(16)


class Message(models.Model):
    """A row of the outbox. It is kept after sending, as evidence of what was said."""

    class Status(models.TextChoices):
        COMPOSING = "composing", _("Being written")
        READY = "ready", _("Being sent")
        SENT = "sent", _("Sent")
        DRAFT = "draft", _("Draft")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        FAILED = "failed", _("Failed")
        UNKNOWN = "unknown", _("Unknown")

    class Lane(models.TextChoices):
        ORDINARY = "ordinary", _("Ordinary")
        EMERGENCY = "emergency", _("Emergency")
        REPLY = "reply", _("Reply")

    IN_FLIGHT = (Status.COMPOSING, Status.READY)

    recipient = models.ForeignKey(Person, models.PROTECT, related_name="messages", verbose_name=_("to"))
    lane = models.CharField(_("lane"), max_length=10, choices=Lane)
    is_draft = models.BooleanField(_("draft"), default=False)
    # It holds a skill's result, or may show that its recipient was asked about silence. No page lists it for others.
    is_private = models.BooleanField(default=False)
    status = models.CharField(_("status"), max_length=10, choices=Status)
    key = models.CharField(_("idempotency key"), max_length=50, unique=True, default=new_key)

    preface = models.TextField(_("preface"), blank=True)
    text = models.TextField(_("text"), blank=True)
    # With its controls, and not as plain text.
    as_card = models.BooleanField(default=False)
    # Set when a content check has refused it. Matters are then named by their ids, and no free text is shown.
    is_bare = models.BooleanField(default=False)
    # How often a channel has refused its content, which was then made simpler.
    refusals = models.PositiveSmallIntegerField(default=0)
    # False once a channel has refused it with its note fields and pickers.
    has_fields = models.BooleanField(default=True)
    # The answer whose form is open, or "more" for the menu, and the intent that it is for. None is the whole card.
    opened = models.CharField(max_length=15, blank=True)
    opened_for = models.PositiveBigIntegerField(null=True)
    # A digest of what the person sees, to tell whether an update would change anything.
    shown = models.CharField(max_length=32, blank=True)
    in_reply_to = models.ForeignKey(Fact, models.PROTECT, null=True, related_name="replies", related_query_name="reply")
    # For a reply that is about no matter: the label, `do` and `matter` of each button. See outreach.chat.
    buttons = models.JSONField(default=list)
    redraw_at = models.DateTimeField(null=True, db_index=True)
    # The chat_id of the group that it goes to, in place of the recipient's own chat.
    group = models.CharField(max_length=100, blank=True)
    # The topic or thread of that group, and the message there that it answers.
    thread_id = models.CharField(max_length=100, blank=True)
    parent_id = models.CharField(max_length=100, blank=True)
    # Its preface is the model's Markdown.
    is_markdown = models.BooleanField(default=False)
    # For an answer that is shown while it is written: the channel's id of the card, and a count of its changes.
    stream_id = models.CharField(max_length=100, blank=True)
    stream_step = models.PositiveIntegerField(default=0)
    is_growing = models.BooleanField(default=False)
    # The colleague for whom it is passed on.
    sender = models.ForeignKey(
        Person, models.PROTECT, null=True, related_name="relays", verbose_name=pgettext_lazy("sender", "from")
    )

    created_at = models.DateTimeField(_("created"), default=timezone.now)
    due_at = models.DateTimeField(_("next try"), null=True, db_index=True)
    failures = models.PositiveIntegerField(_("failures"), default=0)
    error = models.TextField(_("last error"), blank=True)
    # Set before an attempt, and cleared only when Feishu's answer proves that it did not take the message.
    in_doubt_since = models.DateTimeField(_("in doubt since"), null=True)
    # What the gate counts by: when it was sent, drafted, or perhaps sent.
    left_at = models.DateTimeField(_("left"), null=True)
    channel = models.CharField(_("channel"), max_length=20, choices=Channel, blank=True)
    refused_by = models.JSONField(default=list)
    channel_message_id = models.CharField(_("id in that channel"), max_length=100, blank=True, db_index=True)
    # When an admin took note that it had failed.
    acknowledged_at = models.DateTimeField(_("acknowledged"), null=True)

    was_useful = models.BooleanField(_("found useful"), null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["recipient", "left_at"]),
            models.Index(fields=["recipient", "status"]),
            models.Index(fields=["status", "lane", "due_at"]),
        ]
        verbose_name = _("message")
        verbose_name_plural = _("messages")

    def __str__(self) -> str:
        return f"#{self.pk} → {self.recipient}"

    @property
    def send_key(self) -> str:
        """The same for every attempt with the same content, and never for other content."""
        return f"{self.key}-{self.refusals}" if self.refusals else self.key


class Attachment(models.Model):
    """The file that a message consists of. Its bytes are dropped once Feishu has them."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True)
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    is_image = models.BooleanField(default=False)
    file_key = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name


class Section(models.Model):
    """One matter on a card. `wording` comes from its author, and the rest from code."""

    class Author(models.TextChoices):
        MODEL = "model", _("Written by the model")
        PLAIN = "plain", _("Plain statement")

    message = models.ForeignKey(Message, models.CASCADE, related_name="sections")
    intent = models.ForeignKey(Intent, models.PROTECT, related_name="sections")
    title = models.TextField(_("title"))
    details = models.TextField(_("details"), blank=True)
    status = models.TextField(_("where it stands"), blank=True)
    wording = models.TextField(_("wording"), blank=True)
    notice = models.TextField(_("who else will hear"), blank=True)
    author = models.CharField(_("author"), max_length=10, choices=Author, blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("matter on the card")
        verbose_name_plural = _("matters on the card")

    def __str__(self) -> str:
        return self.title


class AnswerQuerySet(models.QuerySet["Answer"]):
    def meaningful(self) -> "AnswerQuerySet":
        return self.filter(is_retracted=False).exclude(meaning__in=Answer.SETTLING_NOTHING)


class Answer(models.Model):
    """What a person's press or words meant for one matter. The words themselves stay in the fact."""

    class Meaning(models.TextChoices):
        DONE = "done", _("Done")
        LATER = "later", _("A new date")
        BLOCKED = "blocked", _("Blocked")
        NOT_MINE = "not_mine", _("Not mine")
        NOT_A_PROMISE = "not_a_promise", _("That was not a promise")
        ON_IT = "on_it", _("Working on it")
        WAITING = "waiting", _("Waiting for someone outside")
        TELL = "tell", _("Said where it stands")
        DECIDE = "decide", _("Decided how to go on")
        QUESTION = "question", _("Asked a question")
        TAKE = "take", _("Taken on")
        DISMISS = "dismiss", _("Stop following")
        HAND_TO = "hand_to", _("Handed to a colleague")
        APPROVE = "approve", _("Approved")
        REJECT = "reject", _("Refused")
        UNCLEAR = "unclear", _("A reply with no clear answer")
        NUDGE = "nudge", _("Asked how it is going")

    SETTLING_NOTHING = (Meaning.UNCLEAR, Meaning.NUDGE)
    # The words that come with these are a note, and no status.
    FOR_THOSE_BELOW = (
        Meaning.DECIDE,
        Meaning.QUESTION,
        Meaning.DISMISS,
        Meaning.HAND_TO,
        Meaning.APPROVE,
        Meaning.REJECT,
    )

    concern = models.ForeignKey(Concern, models.CASCADE, related_name="answers")
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="answers")
    # Empty for a manager's decision in the console, as `fact` is.
    question = models.ForeignKey(Intent, models.PROTECT, null=True, related_name="answers")
    fact = models.ForeignKey(Fact, models.PROTECT, null=True, related_name="answers")
    person = models.ForeignKey(Person, models.PROTECT, related_name="answers", verbose_name=_("person"))
    meaning = models.CharField(_("answer"), max_length=15, choices=Meaning)
    until = models.DateTimeField(_("until"), null=True)
    phrase = models.TextField(_("the date as they said it"), blank=True)
    colleague = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", verbose_name=_("colleague"))
    # What a manager says to those below. Anyone else's words are a status.
    note = models.TextField(_("a manager's note"), blank=True)
    status = models.ForeignKey(WorkStatus, models.SET_NULL, null=True, related_name="answers")
    # How the matter stood, so that the answer can be taken back. See outreach.ladder.bookmarks.
    before = models.JSONField(default=dict, editable=False)
    is_delicate = models.BooleanField(default=False)
    given_at = models.DateTimeField(_("given"), default=timezone.now)
    recorded_at = models.DateTimeField(default=timezone.now)
    is_retracted = models.BooleanField(_("was taken back"), default=False)

    objects = AnswerQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name = _("answer")
        verbose_name_plural = _("answers")

    def __str__(self) -> str:
        return f"{self.person}: {self.get_meaning_display()}"

    @property
    def is_meaningful(self) -> bool:
        return not self.is_retracted and self.meaning not in self.SETTLING_NOTHING

    @property
    def words(self) -> str:
        return self.note or (self.status.words if self.status and not self.status.is_withdrawn else "")


class TeamHold(Watched):
    """A manager's pause on the ordinary matters of everyone under them (G7). It is lifted, never deleted."""

    manager = models.ForeignKey(Person, models.PROTECT, related_name="holds", verbose_name=_("manager"))
    until = models.DateTimeField(_("until"))
    note = models.CharField(_("why"), max_length=200, blank=True)
    created_at = models.DateTimeField(_("set"), default=timezone.now, editable=False)
    lifted_at = models.DateTimeField(_("lifted"), null=True, editable=False)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("team hold")
        verbose_name_plural = _("team holds")

    def __str__(self) -> str:
        return str(self.manager)

    @property
    def bears_on(self) -> str:
        return self.manager_id
