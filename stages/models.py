from django.db import models


class Lease(models.Model):
    """A living worker's word that it is still busy with a row. See stages.leases."""

    # The table and its due column.
    queue = models.CharField(max_length=100)
    row = models.BigIntegerField()
    until = models.DateTimeField()

    class Meta:
        db_table = "qinghai_lease"
        constraints = [models.UniqueConstraint(fields=["queue", "row"], name="one_lease_on_a_row")]

    def __str__(self) -> str:
        return f"{self.queue} #{self.row}"


class Heartbeat(models.Model):
    """The last sign of life from a part of Qinghai that runs by itself. Write it through `stages.heartbeats.beat`."""

    name = models.CharField(max_length=50, unique=True)
    is_up = models.BooleanField()
    detail = models.TextField(blank=True)
    seen_at = models.DateTimeField()
    changed_at = models.DateTimeField()

    class Meta:
        db_table = "console_heartbeat"

    def __str__(self) -> str:
        return self.name
