from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from console import roles
from console.api.base import ScopedEndpoint
from console.api.lists import By, Filters, Listing, one_of
from console.api.people_edits import save_person
from console.api.people_serializers import PersonSerializer, PersonSummarySerializer
from console.api.serializers import as_object
from facts.log import UNSTORABLE
from people.models import Person

MANAGERS_LAYERS = ("profile", "interaction_policy", "manager_notes")
JUDGEMENTS = ("risks", "trust_level")
ACCOUNTS = ("external_ids", "channel_bindings", "user")
SEARCHED = ("display_name", "aliases", "title", "person_id")


class PeopleFilters(Filters):
    cursor = By(serializers.CharField(help_text="As given in `next`."), method="left_to_the_pages")
    search = By(
        serializers.CharField(max_length=100, help_text="Part of a name, an alias, a job title or an id."),
        method="by_words",
    )
    status = By(serializers.ChoiceField(Person.Status.choices))
    org_level = By(serializers.ChoiceField(Person.OrgLevel.choices))
    department = By(serializers.CharField(help_text="Its name."), "department__name")
    team = By(serializers.CharField())
    report_to = By(serializers.CharField(help_text="The `person_id` of their direct manager."))

    def by_words(self, rows: QuerySet[Person], name: str, words: str) -> QuerySet[Person]:
        for word in words.split():
            rows = rows.filter(Q(*((f"{column}__icontains", word) for column in SEARCHED), _connector=Q.OR))
        return rows


class People(Listing[Person]):
    """The people you may see, by id."""

    queryset = Person.objects.none()
    serializer_class = PersonSummarySerializer
    filterset_class = PeopleFilters
    ordering = "pk"

    def get_queryset(self) -> QuerySet[Person]:
        return roles.visible_people(self.request).select_related("department")

    @extend_schema(request=PersonSerializer, responses={201: PersonSerializer})
    def post(self, request: Request) -> Response:
        """Adds a person. For admins."""
        if not roles.is_admin(request):
            raise PermissionDenied("Only an admin may add a person.")
        person = save_person(None, request.data, editor=request.user.get_username())
        return Response(_shown(request, Person.objects.get(pk=person.pk)), status=201)


class OnePerson(ScopedEndpoint):
    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request, person_id: str) -> Response:
        """One person by layer. What you may not read is left out."""
        return Response(_shown(request, one_of(roles.visible_people(request), person_id)))

    @extend_schema(request=PersonSerializer, responses=PersonSerializer)
    def patch(self, request: Request, person_id: str) -> Response:
        """Changes the fields given. A manager may give `profile`, `interaction_policy` and `manager_notes`."""
        person = one_of(roles.visible_people(request), person_id)
        if not roles.editable_people(request).filter(pk=person.pk).exists():
            raise PermissionDenied("Only an admin, or a manager above this person, may change them.")
        if not roles.is_admin(request):
            _refuse_other_layers(as_object(request.data))
        save_person(person.pk, request.data, editor=request.user.get_username())
        return Response(_shown(request, Person.objects.get(pk=person.pk)))


def _refuse_other_layers(body: Mapping[str, Any]) -> None:
    refusal = [f"A manager may change only {', '.join(MANAGERS_LAYERS)}."]
    faults = {
        layer: {UNSTORABLE.sub("?", name): refusal for name in given} if given and isinstance(given, dict) else refusal
        for layer, given in body.items()
        if layer in PersonSerializer.Meta.fields and layer not in MANAGERS_LAYERS
    }
    if faults:
        raise PermissionDenied(faults)


def _shown(request: Request, person: Person) -> dict[str, Any]:
    layers = dict(PersonSerializer(person).data)
    if not roles.may_read_notes(request, person):
        del layers["manager_notes"]
        for name in JUDGEMENTS:
            del layers["profile"][name]
    if not roles.is_admin(request):
        for name in ACCOUNTS:
            del layers["identity"][name]
    return layers
