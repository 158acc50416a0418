from django.db import models


class Heartbeat(models.Model):
    """The last sign of life from a part of Qinghai that runs by itself. Write it through `console.health.beat`."""

    name = models.CharField(max_length=50, unique=True)
    is_up = models.BooleanField()
    detail = models.TextField(blank=True)
    seen_at = models.DateTimeField()
    changed_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
