"""What a brief says. No model words it: it is a list of facts, and the whole company's are due in the same minute."""

from datetime import datetime

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from concerns.danger import cause_lines, holds_up_lines
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from concerns.titles import headline
from facts.statuses import status_lines
from outreach.brief.entries import Entry, load_entries
from outreach.heads_up import at_most, facts_of
from outreach.notices import notice
from outreach.wording.words import Words
from people.brief_time import brief_clock
from people.company import Company, grouped
from people.worktime import DAY


def _preface(on_card: list[Intent]) -> str:
    lines = [
        ngettext(
            "Your brief: %(n)d matter is new or has changed.",
            "Your brief: %(n)d matters are new or have changed.",
            len(on_card),
        )
        % {"n": len(on_card)}
    ]
    if (rest := on_card[0].content["of"] - len(on_card)) > 0:
        page = reverse("team" if any(each.about_id != each.recipient_id for each in on_card) else "me")
        where = f"https://{settings.QINGHAI_HOSTS[0]}{page}" if settings.QINGHAI_HOSTS else page
        more = ngettext("%(n)d more is in the console: %(link)s", "%(n)d more are in the console: %(link)s", rest)
        lines.append(more % {"n": rest, "link": where})
    return "\n".join([*lines, _("Send /brief 10:00 to move it, or /brief off to stop it.")])


@notice(Reason.MORNING_BRIEF, goes_alone=True, is_verbatim=True, preface=_preface)
def _listing(notices: list[Intent], company: Company) -> list[Words | Reason]:
    readers = {each.recipient for each in notices}
    reported = grouped((each.recipient_id, each.item_id) for each in notices if each.content["reports"])
    only = [each.item_id for each in notices if each.item_id]
    entries = load_entries(readers, company, {pk: set(items) for pk, items in reported.items()}, only)
    by_item = {(reader, each.item.pk): each for reader, theirs in entries.items() for each in theirs}
    lately = Intent.objects.filter(kind=Intent.Kind.BRIEF, recipient__in=readers, sent_at__gt=company.now - DAY)
    have_left = {(reader, content["until"]) for reader, content in lately.values_list("recipient", "content")}

    def read(listing: Intent) -> Words | Reason:
        until = listing.content["until"]
        if brief_clock(listing.recipient, company.policy) is None:
            return Reason.RULE_OFF
        # What missed the card has not been listed, and so is in the next brief.
        if company.now >= datetime.fromisoformat(until) or (listing.recipient_id, until) in have_left:
            return Reason.BRIEF_IS_OVER
        entry = by_item.get((listing.recipient_id, listing.item_id or ""))
        if entry is None or (entry.turn and entry.concern and entry.concern.pk) != listing.concern_id:
            return Reason.MOVED_ON
        return _words(entry, listing)

    return list(map(read, notices))


def _words(entry: Entry, listing: Intent) -> Words:
    item, concern, reader = entry.item, entry.concern, listing.recipient
    facts = facts_of(item, reader) + holds_up_lines(item)
    if concern and concern.holder != item.owner:
        facts.append(_("Now with %(name)s") % {"name": concern.holder})
    causes = at_most(cause_lines(entry.danger, reader)) if entry.danger else []
    reasons = [Reason.IN_DANGER] if entry.danger else []
    if concern:
        # Why we first asked, such as "no recent progress", is untrue once there is a status or a new date.
        reasons += [] if entry.statuses or concern.state == Concern.State.QUIET else [Reason(concern.topic)]
        reasons += [each for each in [Reason.REPEATED_DELAY] if each in listing.content["reports"]]
        # The reason for a step that has yet to be taken says nothing of how things stand.
        reasons += [] if concern.state == Concern.State.CONTACTING else [Reason(concern.reason)]
    statement = "\n".join(str(each.label) for each in reasons) or (
        _("I am following this up.") if concern else _("This falls due soon.")
    )
    return Words(headline(item.title), statement, facts, causes, news=status_lines(entry.statuses, reader))
