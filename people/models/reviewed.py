from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    from people.models.person import Person


class Reviewed(models.Model):
    """A row about a person that suits one manager, and that the next should look over.

    It remembers that manager rather than a flag, so a change of manager shows however it was written.
    """

    person: "models.ForeignKey[Person, Person]"
    reviewed_under = models.ForeignKey("people.Person", models.SET_NULL, null=True, editable=False, related_name="+")

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            self.reviewed_under_id = self.person.report_to_id
        super().save(*args, **kwargs)
