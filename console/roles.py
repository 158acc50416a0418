"""Who may see what."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.admin.records import has_sensitive_phrase
from facts.models import Fact, WorkItem
from outreach.managing import approvals_for
from outreach.policy import sensitive_topic_in
from people.models import Person, Policy

View = Callable[..., HttpResponse]


def person_of(request: HttpRequest) -> Person | None:
    """Someone who has left keeps nothing that came with their place in the company."""
    person: Person | None = getattr(request.user, "person", None)
    return None if person is None or person.has_left else person


def is_admin(request: HttpRequest) -> bool:
    return request.user.is_superuser


def is_hr(request: HttpRequest) -> bool:
    return request.user.has_perm("concerns.view_concern")


def reads_history(request: HttpRequest) -> bool:
    return is_hr(request) or _notices_to(request).exists()


def manages(request: HttpRequest) -> bool:
    """A delegate may have no team of their own, and still be asked for approval."""
    person = person_of(request)
    return is_admin(request) or bool(person and (person.direct_reports.exists() or approvals_for(person).exists()))


def visible_concerns(request: HttpRequest) -> QuerySet[Concern]:
    concerns = Concern.objects.exclude(topic=Reason.SILENCE)
    if is_admin(request):
        return concerns
    told = Q(pk__in=_notices_to(request).values("concern"))
    return concerns.filter(told | ~is_sensitive() if is_hr(request) else told)


def is_sensitive() -> Q:
    """For concerns. The title counts by itself: it may have changed since, and a backlog's is not read until later."""
    policy = Policy.current()
    suspects = WorkItem.objects.filter(has_sensitive_phrase(policy)).values_list("pk", "title")
    return ~Q(sensitive_topic="") | Q(item__in=[pk for pk, title in suspects if sensitive_topic_in(title, policy)])


def readable_words(request: HttpRequest, concern: Concern) -> set[int]:
    """The ids of the typed messages that this user may read. One message can answer a sensitive matter as well."""
    if not is_hr(request):
        return set()
    typed = Fact.objects.filter(fact_type=Fact.Type.MESSAGE, answers__concern=concern)
    if is_admin(request):
        return set(typed.values_list("pk", flat=True))
    policy = Policy.current()
    ordinary = typed.exclude(answers__concern__sensitive_topic__gt="")
    return {fact.pk for fact in ordinary if not sensitive_topic_in(fact.content["text"] or "", policy)}


def _notices_to(request: HttpRequest) -> QuerySet[Intent]:
    notices = Intent.objects.filter(kind=Intent.Kind.SENSITIVE, recipient=person_of(request))
    return notices.exclude(status=Intent.Status.DROPPED)


def only(is_allowed: Callable[[HttpRequest], bool]) -> Callable[[View], View]:
    """Send a stranger to log in, and refuse a user for whom the page is not meant."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not is_allowed(request):
                raise PermissionDenied
            return view(request, **kwargs)

        return never_cache(login_required(guarded))

    return decorate
