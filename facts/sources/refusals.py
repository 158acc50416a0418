"""Turning the refusals of Feishu that an admin can mend into what to do about them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from facts.sources.health import SourceError

SCOPE_MISSING = 99991672


def lacking(*scopes: str) -> SourceError:
    message = _("The Feishu app lacks %(scopes)s. Grant that and publish a new version of the app.")
    return SourceError(message % {"scopes": ", ".join(scopes)})


@contextmanager
def needing(scope: str, advice: Mapping[int, str] | None = None) -> Iterator[None]:
    """`advice` is what to say for other error codes."""
    try:
        yield
    except ServiceError as error:
        if error.code == SCOPE_MISSING:
            raise lacking(scope) from error
        if advice and error.code and error.code in advice:
            raise SourceError(f"{advice[error.code]} ({error.code})") from error
        raise
