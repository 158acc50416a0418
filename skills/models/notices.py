from django.db import models

from outreach.models import Message
from people.models import Person
from skills.models.requests import Run


class Receipt(models.Model):
    """One person's copy of a notice to a team. The words are in the run and the message."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="receipts")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    message = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    confirmed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"#{self.run_id} {self.person}"
