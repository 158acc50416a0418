import re
from typing import Literal

from django.utils.translation import gettext as _

from people.directory import resolve_person_by_channel
from people.models import Person
from skills import requests, trust
from skills.calls.runs import locked
from skills.contacts import choices, resolved
from skills.contacts.search import Found, search
from skills.contacts.selection import select
from skills.kit import Result, SkillError
from skills.models import Request, Run

__all__ = ["resolve_candidate_selection", "search_contacts"]


def search_contacts(run: Run, query: str) -> Result:
    """Find one colleague."""
    found = _mentioned(run.request, query) or search(query)
    count = len(found.person_ids)
    with locked(run):
        if run.request.status == Request.Status.ENDED:
            raise SkillError(_("I have stopped."))
        if count > 1 or not run.request.is_scheduled:
            choices.drop(run.person)
        if count == 0:
            return Result(_("I found nobody called “%(query)s”. Please check the name.") % {"query": query})
        if count > choices.MOST_CANDIDATES:
            message = _("%(count)d colleagues fit “%(query)s”. Please give the full name, or add the department.")
            return Result(message % {"count": count, "query": query})
        colleagues = list(Person.objects.filter(pk__in=found.person_ids))
        if count > 1:
            return Result(choices.offer(run.request, query, colleagues))
        return resolved.remember(run.request, colleagues[0], found.is_exact and trust.is_own_words(run, query))


def resolve_candidate_selection(run: Run, selectionText: str, domain: Literal["contact"] = "contact") -> Result:
    """Take the person's choice from the list that they were shown."""
    with locked(run):
        choice = choices.open_for(run.person)
        if choice is None:
            raise SkillError(_("No list of colleagues is open."))
        if selectionText.strip() not in run.request.text:
            raise SkillError(_("Only the person's own words can choose from the list."))
        places = select(selectionText, choice.candidates) or []
        if len(places) != 1:
            raise SkillError(_("That does not pick exactly one colleague from the list."))
        # The choice may be the model's reading of a longer sentence, such as 不要第一个.
        clauses = re.split(r"[，,。；;]", run.request.text)
        is_certain = any(select(clause, choice.candidates) == places for clause in clauses)
        result = choices.take(choice, places[0], run.request, is_certain)
        requests.end(choice.request)
        return result


def _mentioned(request: Request, query: str) -> Found | None:
    """A mention means that account alone, and never a namesake of someone whom we do not know."""
    if (open_id := request.mentions.get(query.strip().removeprefix("@"))) is None:
        return None
    colleague = resolve_person_by_channel("feishu", open_id)
    return Found([colleague.pk] if colleague and not colleague.has_left else [], is_exact=True)
