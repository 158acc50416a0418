"""Notices: what passes the gate with no concern behind it, so with no reminder and no escalation.

`concerns.intents.give_notice` makes one. Its reason names its kind, which an app declares in its own `notices.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from django.utils import translation
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext as _

from concerns.detectors import NoSignal, silence
from concerns.models import Intent, SensitiveTopic
from concerns.reasons import Reason
from outreach.wording.words import Words
from people.company import Company, grouped
from people.models import Person

# For each of these unsent notices, what it has to say now, or why it no longer has anything. It runs as a snapshot is
# loaded, so it may read the database, in a few queries for all of them.
Reader = Callable[[list[Intent], Company], list[Words | Reason]]


@dataclass(frozen=True)
class NoticeKind:
    read: Reader
    # It shares a card only with others of its kind.
    goes_alone: bool = False
    # No page shows its card to anyone but its recipient.
    is_private: bool = False
    # No model words it.
    is_verbatim: bool = False
    # What stands at the head of a card of these.
    preface: Callable[[list[Intent]], str] | None = None


_kinds: dict[str, NoticeKind] = {}


def notice(reason: Reason, **options: Any) -> Callable[[Reader], Reader]:
    def declare(read: Reader) -> Reader:
        _kinds[reason] = NoticeKind(read, **options)
        return read

    return declare


@cache
def _declared() -> dict[str, NoticeKind]:
    autodiscover_modules("notices")
    for ours in ("outreach.heads_up", "outreach.brief.notices", "outreach.failed_writes"):
        import_module(ours)
    return _kinds


def kind_of(intent: Intent) -> NoticeKind | None:
    """None for an intent of a concern. One in a brief is worded as a notice, and answered as the concern's."""
    return None if intent.concern_id and intent.kind != Intent.Kind.BRIEF else _declared()[intent.reason]


def read_notices(notices: list[Intent], company: Company) -> dict[int, Words | Reason]:
    found: dict[int, Words | Reason] = {}
    for (reason, language), alike in grouped(
        ((each.reason, each.recipient.language), each) for each in notices
    ).items():
        with translation.override(language):
            found |= dict(zip((each.pk for each in alike), _declared()[reason].read(alike, company), strict=True))
    return found


# Admins can read cards, and nobody may learn who was asked about silence.
@notice(Reason.SILENCE, goes_alone=True, is_private=True)
def _checking_in(notices: list[Intent], company: Company) -> list[Words | Reason]:
    people = Person.objects.filter(pk__in=[each.recipient_id for each in notices])
    asked = (Intent.Status.SENT, Intent.Status.UNREACHABLE)
    verdicts = silence.silences(
        people, company.policy, lambda pk: company.hours(company.people[pk]), company.now, asked
    )
    words = Words(
        _("Just checking in"),
        _("I have not seen any activity from you for a few days. Is everything all right?"),
        notice=_("You need not answer. I will not remind you, and nobody is told that I asked."),
    )

    def read(question: Intent) -> Words | Reason:
        if isinstance(verdict := verdicts[question.recipient_id], NoSignal):
            return verdict.reason
        # A silence that began after the question was decided on is a new one.
        return words if verdict.late_since <= question.created_at else Reason.RECENT_ACTIVITY

    return list(map(read, notices))


@notice(Reason.SENSITIVE, is_verbatim=True)
def _topic_raised(notices: list[Intent], company: Company) -> list[Words | Reason]:
    """Z4, for a topic that is about no matter."""
    sentence = _("%(name)s raised the topic of %(topic)s with me. I do not handle it, and leave it to you.")
    return [
        Words(
            _("A sensitive topic"),
            sentence % {"name": each.about, "topic": SensitiveTopic(each.content["topic"]).label},
        )
        for each in notices
    ]
