from django.db import models
from django.utils.translation import gettext_lazy as _

from people.models import Person


class Account(models.Model):
    """An account that has appeared in a tracker, and whose it is. Feishu's trackers go by channel bindings."""

    # The kind of source that it was seen in.
    service = models.CharField(max_length=20, default="gitlab", editable=False)
    # Empty while only the username is known.
    external_id = models.CharField(_("id in the service"), max_length=100, blank=True, default="", editable=False)
    # Not unique: a name that is given up can be taken by someone else.
    username = models.CharField(_("username"), max_length=255, db_index=True)
    name = models.CharField(_("name in the service"), max_length=255, blank=True, editable=False)
    person = models.ForeignKey(
        Person, models.SET_NULL, null=True, blank=True, related_name="accounts", verbose_name=_("person")
    )
    is_bot = models.BooleanField(
        _("is a bot"), default=False, help_text=_("A bot is never asked, and what it does is not activity.")
    )
    # Its person has been erased, so the name that the service still shows must not be stored again.
    is_erased = models.BooleanField(default=False, editable=False)

    class Meta:
        # The name under which it was released.
        db_table = "facts_gitlabuser"
        ordering = ["username", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["service", "external_id"], condition=~models.Q(external_id=""), name="one_row_an_account"
            )
        ]

    def __str__(self) -> str:
        return f"@{self.username}" if self.username else f"#{self.external_id}"
