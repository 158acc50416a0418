"""What the source's form asks for as a Bitable's link is pasted, or its mapping is edited."""

from django.forms import model_to_dict
from django.http import HttpRequest, JsonResponse, QueryDict
from django.template.loader import render_to_string

from connectors.errors import ServiceError
from facts.log import storable_text
from facts.models import TrackerColumns
from facts.sources.health import SourceError
from facts.trackers.bitable_preview import preview

PREFIX = "columns-0-"
FIELDS = [each.name for each in TrackerColumns._meta.concrete_fields if each.name not in ("id", "source")]


def answer(request: HttpRequest) -> JsonResponse:
    typed = _typed(request.POST)
    try:
        shown = preview(request.POST.get("address", "").strip(), typed)
    except (ValueError, SourceError, ServiceError) as error:
        return JsonResponse({"html": render_to_string("admin/facts/source/preview.html", {"problem": error})})
    context = {"rows": shown.rows, "problem": shown.problem, "columns": shown.columns, "is_proposed": typed is None}
    proposed = {} if typed else model_to_dict(shown.mapping, FIELDS)
    return JsonResponse({"html": render_to_string("admin/facts/source/preview.html", context), "proposed": proposed})


def _typed(form: QueryDict) -> TrackerColumns | None:
    """None until a column has been named, so a proposal never replaces an admin's own."""
    given = {name: storable_text(str(form.get(PREFIX + name, ""))).strip() for name in FIELDS}
    mapping = TrackerColumns(**given | {"due_has_time": bool(given["due_has_time"])})
    return mapping if mapping.title or mapping.owner or mapping.due or mapping.status else None
