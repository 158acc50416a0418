"""Watched projects, and the ids of their work items."""

from collections.abc import Iterable

from connectors.gitlab.references import resolve
from facts.models import Source
from facts.sources.health import is_enabled

LONGEST_PATH_IN_ID = 150


def watching(path: str) -> Source | None:
    """A project that has been renamed is also known by the path that the last poll found."""
    sources = Source.objects.filter(kind=Source.Kind.GITLAB, is_enabled=True)
    return next((each for each in sources if path.casefold() in _paths(each)), None)


def is_watched(path: str) -> bool:
    """Every webhook asks this, and most can be answered without reading every project's cursor."""
    return is_enabled(Source.Kind.GITLAB, path) or bool(watching(path))


def path_of(source: Source) -> str:
    return source.address.strip("/")


def item_id(source: Source, local: str) -> str:
    """`local` is `#12`, `!34` or `@pipeline`."""
    path = path_of(source).casefold().replace("/", ":")
    return f"gitlab:{path if len(path) <= LONGEST_PATH_IN_ID else source.pk}{local}"


def ids_named(source: Source, references: Iterable[str]) -> list[str]:
    """The items that references made in this project name, less those in projects that are not watched."""
    here, ids = path_of(source), []
    for reference in references:
        path, local = resolve(reference, here)
        if project := (source if path == here else watching(path)):
            ids.append(item_id(project, local))
    return ids


def _paths(source: Source) -> set[str]:
    return {path.casefold() for path in (path_of(source), source.cursor.get("path")) if path}
