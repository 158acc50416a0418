"""The numbered list that is shown when several colleagues fit. All of it happens under the lock on the person."""

from collections import Counter
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from facts.models import Fact
from outreach import chat
from people.models import Person
from skills import requests
from skills.contacts import resolved
from skills.contacts.search import label
from skills.kit import Result, SkillError
from skills.models import Choice, Request, Run

TIME_TO_CHOOSE = timedelta(minutes=30)
MOST_CANDIDATES = 9
PICK = "pick"


def open_for(person: Person) -> Choice | None:
    return Choice.objects.filter(person=person).first()


def offer(request: Request, query: str, colleagues: list[Person]) -> str:
    """Pause the request until the person has chosen."""
    alike = Counter(map(label, colleagues))
    candidates = [
        resolved.describe(each) | {"label": label(each) + (_manager(each) if alike[label(each)] > 1 else "")}
        for each in colleagues
    ]
    choice = Choice.objects.create(person=request.person, request=request, query=query[:100], candidates=candidates)
    request.answer = show(choice, _("I found %(count)d colleagues:") % {"count": len(candidates)})
    requests.pause(request, until=timezone.now() + TIME_TO_CHOOSE)
    return request.answer


def _manager(colleague: Person) -> str:
    return " " + _("reports to %(name)s") % {"name": colleague.report_to} if colleague.report_to else ""


def show(choice: Choice, lead: str) -> str:
    options = [f"{place}. {each['label']}" for place, each in enumerate(choice.candidates, 1)]
    text = "\n".join([lead, *options, "", _("Which one do you mean? Press a button, or answer with the number.")])
    buttons = [chat.Button(option, f"{PICK}{place}", choice.pk) for place, option in enumerate(options)]
    if choice.card:
        chat.rewrite(choice.card, _("This list is shown again below."))
    requests.keep_private(choice.request)
    choice.card = requests.tell(choice.request, text, buttons)
    choice.save()
    return text


def drop(person: Person) -> None:
    """A changed target starts afresh: the request that waited for the old one ends unsent."""
    if choice := open_for(person):
        requests.end(choice.request)


def take(choice: Choice, place: int, request: Request, is_certain: bool = True) -> Result:
    """`request` is the one that goes on with the colleague."""
    chosen = choice.candidates[place]
    requests.close_list(choice, _("Chosen: %(name)s") % {"name": chosen["label"]})
    colleague = Person.objects.filter(pk=chosen["contact_id"], status=Person.Status.ACTIVE).first()
    if colleague is None:
        raise SkillError(_("%(name)s is no longer in the directory.") % {"name": chosen["name"]})
    return resolved.remember(request, colleague, is_certain)


def choose(choice: Choice, place: int, fact: Fact) -> None:
    """The person's own choice, which answers the search that their request is waiting on."""
    request = choice.request
    request.fact = fact
    try:
        result = take(choice, place, request)
    except SkillError as error:
        requests.end(request, str(error))
        return
    search = request.runs.filter(shortcut="search_contacts").latest("pk")
    request.runs.create(
        person=request.person,
        call_id=search.call_id,
        skill=search.skill,
        shortcut="resolve_candidate_selection",
        args={"selectionText": fact.content.get("text") or str(place + 1), "domain": "contact"},
        status=Run.Status.DONE,
        ended_at=timezone.now(),
        result=result.text,
        data=result.data,
    )
    requests.resume(request)
