"""What every route of the API shares."""

from collections.abc import Mapping, Sequence
from typing import IO, Any

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import APIException, ParseError
from rest_framework.pagination import BasePagination, PageNumberPagination
from rest_framework.parsers import BaseParser
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils import json
from rest_framework.views import APIView

from connectors.nesting import DEEPEST, shallow

MAX_BODY_BYTES = 64 * 1024


class BodyTooLarge(APIException):
    status_code = 413
    default_detail = f"The body is too large: the limit is {MAX_BODY_BYTES} bytes."


class JSONBodyParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return shallow(json.loads(stream.read().decode("utf-8-sig")))
        except RecursionError:
            raise ParseError(f"The body is nested too deeply: the limit is {DEEPEST} levels.") from None
        except ValueError as error:
            raise ParseError(f"The body is not valid JSON in UTF-8: {error}") from None


class IsAdmin(BasePermission):
    message = "This token does not belong to an admin."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return request.user.is_superuser


class ResultsAndNext(BasePagination):
    get_next_link: Any

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {"results": schema, "next": {"type": "string", "format": "uri", "nullable": True}}
        return {"type": "object", "properties": properties, "required": list(properties)}


class Pages(ResultsAndNext, PageNumberPagination):
    page_size = 100
    page_query_description = "Counted from 1."


class Endpoint(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes: Sequence[type[BasePermission]] = [IsAdmin]
    parser_classes = [JSONBodyParser]
    renderer_classes = [JSONRenderer]

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with translation.override("en"):
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Django never reads past the declared length, so this is the only check needed.
        if int(request.headers.get("Content-Length") or 0) > MAX_BODY_BYTES:
            raise BodyTooLarge


class ScopedEndpoint(Endpoint):
    """Open to the token of any active user, who gets what `console.roles` lets them see."""

    permission_classes = [IsAuthenticated]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        # Otherwise DRF answers `?format=csv` with a 404, before it can be refused as an unknown filter.
        return super().perform_content_negotiation(request, force=True)
