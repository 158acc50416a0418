from django.db import models
from django.utils.translation import gettext_lazy as _

from facts.models.sources import Source
from people.models import Person


class GitLabUser(models.Model):
    """An account that has appeared in a watched project, and whose it is."""

    gitlab_id = models.PositiveBigIntegerField(_("id in GitLab"), null=True, unique=True, editable=False)
    # Not unique: a name that is given up can be taken by someone else.
    username = models.CharField(_("GitLab username"), max_length=255, db_index=True)
    name = models.CharField(_("name in GitLab"), max_length=255, blank=True, editable=False)
    person = models.ForeignKey(
        Person, models.SET_NULL, null=True, blank=True, related_name="gitlab_users", verbose_name=_("person")
    )
    is_bot = models.BooleanField(
        _("is a bot"), default=False, help_text=_("A bot is never asked, and what it does is not activity.")
    )

    class Meta:
        ordering = ["username", "pk"]
        verbose_name = _("GitLab user")
        verbose_name_plural = _("GitLab users")

    def __str__(self) -> str:
        return f"@{self.username}" if self.username else f"#{self.gitlab_id}"


class GitLabRecord(models.Model):
    """What has to be remembered of an issue, a merge request or a project's pipelines, beyond its work item.

    There is one for a thing first seen closed too, which has no work item, so that older news cannot open it.
    """

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    item_id = models.CharField(max_length=200, unique=True)
    updated_at = models.DateTimeField(null=True)
    is_closed = models.BooleanField(default=False)
    # Deleted, or hidden from the token.
    missing_since = models.DateTimeField(null=True)
    # Since when it has waited for each GitLabUser, by primary key.
    waits = models.JSONField(default=dict)

    # Of a merge request. The branch is empty if it is in a fork; the reviews are pairs of GitLabUser and state.
    branch = models.TextField(blank=True)
    sha = models.TextField(blank=True)
    reviews = models.JSONField(default=list)

    # The last green pipeline and the red ones after it.
    pipelines = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.item_id
