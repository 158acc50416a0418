from django.db import models


class Lease(models.Model):
    """A living worker's word that it is still busy with a row. See qinghai.leases."""

    # The table and its due column.
    queue = models.CharField(max_length=100)
    row = models.BigIntegerField()
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "row"], name="one_lease_on_a_row")]

    def __str__(self) -> str:
        return f"{self.queue} #{self.row}"
