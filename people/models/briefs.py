from django.db import models


class BriefTimer(models.Model):
    """When to look next at whether someone's brief is due. There is one for each person while briefs are on."""

    # Not a key, so that it stands in the way of no merge or deletion.
    person_id = models.CharField(max_length=64, unique=True)
    due_at = models.DateTimeField(null=True, db_index=True)
    # When their times last changed. A brief that these put earlier is not made up for.
    since = models.DateTimeField()
    last_day = models.DateField(null=True)

    def __str__(self) -> str:
        return self.person_id
