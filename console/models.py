from django.db import models
from django.utils.translation import gettext_lazy as _
from rest_framework.authtoken.models import TokenProxy


class Heartbeat(models.Model):
    """The last sign of life from a part of Qinghai that runs by itself. Write it through `console.health.beat`."""

    name = models.CharField(max_length=50, unique=True)
    is_up = models.BooleanField()
    detail = models.TextField(blank=True)
    seen_at = models.DateTimeField()
    changed_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class ApiToken(TokenProxy):
    """A token as the admin shows it. Named by its key, it would leave the key in page titles and in the admin's log."""

    class Meta:
        proxy = True
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return str(self.user)
