from typing import Any

from django.db import models, transaction
from django.utils import timezone


class Change(models.Model):
    """A moment at which people or policy change, so that timers and chains worked out before it are stale."""

    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"change at {self.due_at}"


class Watched(models.Model):
    """A row that timers and chains depend on. Writing it leaves a `Change` for the layers above to find."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            super().save(*args, **kwargs)
            Change.objects.create()

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            Change.objects.create()
            return super().delete(*args, **kwargs)
