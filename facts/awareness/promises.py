from typing import Any

from django.db.models import QuerySet

from facts.models import Source


def waiting() -> QuerySet[Any]:
    return Source.objects.none()


def read_batch(row: Any) -> None:
    raise NotImplementedError
