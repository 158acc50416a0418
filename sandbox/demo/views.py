from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.db.models import Case, F, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from console import roles
from people.models import Person
from sandbox.cast import open_id
from sandbox.demo import drawing, guide, launch, office, seats, tracker, work
from sandbox.demo.chats import Trouble, chats

LONGEST_REPLY = 2000


class PressForm(forms.Form):
    message = forms.CharField()
    control = forms.CharField()
    time = forms.DateTimeField(required=False)
    person = forms.CharField(required=False)
    name = forms.CharField(required=False)
    note = forms.CharField(required=False)


class ReplyForm(forms.Form):
    text = forms.CharField(max_length=LONGEST_REPLY)


def _cast() -> QuerySet[Person]:
    """Employees come first, because their matters have the furthest to climb."""
    levels = Case(*(When(org_level=level, then=rank) for rank, level in enumerate(Person.OrgLevel)))
    return Person.objects.select_related("department").order_by(F("department_id").asc(nulls_last=True), levels, "-pk")


def as_employee(view: roles.View) -> Callable[..., HttpResponse]:
    """The visitor may be anyone, so only an admin may visit."""

    @roles.only(roles.is_admin)
    @wraps(view)
    def wrapped(request: HttpRequest, person_id: str | None = None) -> HttpResponse:
        try:
            return view(request, person_id and get_object_or_404(_cast(), pk=person_id))
        except Trouble as trouble:
            return JsonResponse({"toast": {"type": "error", "content": str(trouble)}}, status=400)

    return wrapped


@as_employee
def page(request: HttpRequest, person: Person | None) -> HttpResponse:
    requests = [office.COMMAND, *office.REQUESTS] if person and person.pk == office.OPERATOR else office.REQUESTS
    return _messenger(request, person=person, requests=requests, longest_reply=LONGEST_REPLY)


@roles.only(roles.is_admin)
def tracker_page(request: HttpRequest) -> HttpResponse:
    return _messenger(request, project=launch.PROJECT)


def _messenger(request: HttpRequest, **context: Any) -> HttpResponse:
    # Its links to timelines are for an admin.
    request.session.pop(seats.IN_SESSION, None)
    return render(request, "demo/chat.html", context | {"people": _cast()} | _guide(request, request.path))


def _guide(request: HttpRequest, address: str) -> dict[str, Any]:
    """Two steps can share a chat. There, the visitor is at the one that they asked for, or else the story's next."""
    steps = guide.steps()
    coming = next((each for each in steps if not each.is_done), None)
    asked = [each for each in steps if each.name == request.GET.get("step")]
    here = next((each for each in [*asked, coming] if each and each.address == address), None)
    return {"steps": steps, "next": coming, "here": here}


@require_POST
@roles.only(roles.is_admin)
def go_to_step(request: HttpRequest) -> HttpResponse:
    if not (step := next((each for each in guide.steps() if each.name == request.POST.get("step")), None)):
        raise Http404
    if step.name == "brief":
        launch.bring_the_brief_forward()
    return redirect(f"{step.address}?step={step.name}")


@require_POST
@roles.only(roles.is_admin)
def begin_again(request: HttpRequest) -> HttpResponse:
    launch.begin_again(chats.standin)
    return redirect("chat")


@require_POST
@roles.only(roles.is_admin)
def take_seat(request: HttpRequest) -> HttpResponse:
    if (name := request.POST.get("seat", "")) not in seats.SEATS:
        raise Http404
    request.session[seats.IN_SESSION] = name
    return redirect(seats.SEATS[name].home)


@require_POST
@as_employee
def choose(request: HttpRequest, person: Person) -> HttpResponse:
    # A manager to whom a matter has just climbed has a card to answer already.
    if not (work.has_had_a_task(person) or chats.has_news_for(open_id(person.pk))):
        work.give_overdue_task(person)
    return redirect("chat", person.pk)


@require_POST
@as_employee
def give_task(request: HttpRequest, person: Person) -> HttpResponse:
    work.give_overdue_task(person)
    return JsonResponse({})


@as_employee
def news(request: HttpRequest, person: Person) -> HttpResponse:
    return _news(request, reverse("chat", args=[person.pk]), drawing.draw(chats.read(open_id(person.pk))))


@roles.only(roles.is_admin)
def tracker_news(request: HttpRequest) -> HttpResponse:
    return _news(request, reverse("tracker"), [{"id": "table", "html": tracker.read()}])


def _news(request: HttpRequest, address: str, messages: list[dict[str, str]]) -> HttpResponse:
    unread, story = chats.unread(), _guide(request, address)
    here = story["here"]
    return JsonResponse(
        {
            "messages": messages,
            "unread": {each.pk: unread[open_id(each.pk)] for each in _cast()},
            "steps": render_to_string("demo/steps.html", story),
            "suggested": here.answer if here and not here.is_done else {},
        }
    )


@require_POST
@as_employee
def press(request: HttpRequest, person: Person) -> HttpResponse:
    given = _valid(PressForm(request.POST))
    message, control = given.pop("message"), given.pop("control")
    return JsonResponse({"toast": chats.press(open_id(person.pk), message, control, given)})


@require_POST
@as_employee
def say(request: HttpRequest, person: Person) -> HttpResponse:
    chats.say(open_id(person.pk), _valid(ReplyForm(request.POST))["text"])
    return JsonResponse({})


@roles.only(roles.is_admin)
def file(request: HttpRequest, message_id: str) -> HttpResponse:
    for message in chats.standin.messages:
        if message.message_id == message_id and message.msg_type in ("file", "image"):
            sent, is_file = chats.standin.file_of(message), message.msg_type == "file"
            response = HttpResponse(sent.data, "application/octet-stream" if is_file else "image/png")
            response["Content-Disposition"] = content_disposition_header(is_file, sent.name) or "inline"
            return response
    raise Http404


def _valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Trouble(_("That could not be sent: %(cause)s") % {"cause": next(iter(form.errors.values()))[0]})
    return form.cleaned_data
