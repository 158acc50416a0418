from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from console.api.base import Endpoint, Pages
from console.api.serializers import (
    ActivitySerializer,
    ItemSerializer,
    PolicySerializer,
    check_item_id,
    save_item,
    save_policy,
)
from facts.items import record_activity
from facts.models import WorkItem
from operations.storage import why_unwritable
from people.models import Policy


class Items(Endpoint, ListAPIView[WorkItem]):
    """All work items by id, 100 a page. For admins."""

    queryset = WorkItem.objects.all()
    serializer_class = ItemSerializer
    pagination_class = Pages


class Item(Endpoint):
    @extend_schema(responses=ItemSerializer)
    def get(self, request: Request, item_id: str) -> Response:
        """One work item. For admins."""
        return Response(ItemSerializer(_item(item_id)).data)

    @extend_schema(request=ItemSerializer, responses={200: ItemSerializer, 201: ItemSerializer})
    def put(self, request: Request, item_id: str) -> Response:
        """Creates the item, or changes the fields given: only a new one needs `title` and `owner`. For admins."""
        item, is_new = save_item(item_id, request.data, source=_source(request))
        return Response(ItemSerializer(item).data, status=201 if is_new else 200)


class Activity(Endpoint):
    @extend_schema(request=ActivitySerializer, responses={201: ActivitySerializer})
    def post(self, request: Request, item_id: str) -> Response:
        """Records that someone worked on the item. For admins."""
        item = _item(item_id)
        serializer = ActivitySerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        given = serializer.validated_data
        fact = record_activity(given["person"], item, source=_source(request), at=given.get("occurred_at"))
        return Response(ActivitySerializer(fact).data, status=201)


class CompanyPolicy(Endpoint):
    @extend_schema(responses=PolicySerializer)
    def get(self, request: Request) -> Response:
        """The company's settings. For admins."""
        return Response(PolicySerializer(Policy.current()).data)

    @extend_schema(request=PolicySerializer, responses=PolicySerializer)
    def patch(self, request: Request) -> Response:
        """Changes the settings given, all or none. For admins."""
        return Response(PolicySerializer(save_policy(request.data)).data)


def _item(item_id: str) -> WorkItem:
    check_item_id(item_id)
    if item := WorkItem.objects.filter(pk=item_id).first():
        return item
    raise NotFound(f'No work item has the id "{item_id}".')


def _source(request: Request) -> str:
    return f"api:{request.user.get_username()}"


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    if request.path.endswith("/"):
        return JsonResponse({"detail": "The API has no such address."}, status=404)
    if request.method in ("GET", "HEAD"):
        return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
    # Most clients follow a redirect with a GET, which would look as if the write had worked.
    return JsonResponse({"detail": "The address needs a trailing slash. Nothing was stored."}, status=404)


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    if cause := why_unwritable():
        return JsonResponse({"status": cause}, status=503)
    return JsonResponse({"status": "ok"})
