from django.db import models
from django.utils import timezone

from people.models import Person
from skills.models.requests import Request


class Memory(models.Model):
    """Something that a person asked us to keep in mind. It stays until they delete it, or are erased."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="memories")
    text = models.CharField(max_length=200)
    # Where it came from. Those words expire like any others, and the date stays.
    request = models.ForeignKey(Request, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"#{self.pk} {self.text}"
