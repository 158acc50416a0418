from typing import Any

from django.db import models, transaction
from django.utils import timezone


class Change(models.Model):
    """A moment at which people or policy change, so that timers and chains worked out before it are stale."""

    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Whose record it was. Not a key, as they may have been deleted. Empty if it bears on everyone.
    person_id = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"change at {self.due_at}"


class Watched(models.Model):
    """A row that timers and chains depend on. Writing it leaves a `Change` for the layers above to find."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            super().save(*args, **kwargs)
            Change.objects.create(person_id=self.bears_on)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            # Once a person is deleted, nothing says any more whose delegate they were.
            Change.objects.create(person_id="" if self.bears_on == self.pk else self.bears_on)
            return super().delete(*args, **kwargs)

    @property
    def bears_on(self) -> str:
        """The id of the one person whose record this is part of, if there is one."""
        return getattr(self, "person_id", "")
