from django.db import models
from django.utils.translation import gettext_lazy as _

from facts.models.accounts import Account
from facts.models.sources import Source


class GitLabUser(Account):
    """GitLab's accounts, as the admin lists them."""

    class Meta:
        proxy = True
        verbose_name = _("GitLab user")
        verbose_name_plural = _("GitLab users")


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
    # Since when it has waited for each Account, by primary key.
    waits = models.JSONField(default=dict)
    # Of what the last poll worked the item out from.
    digest = models.CharField(max_length=64, blank=True)

    # Of a merge request. The branch is empty if it is in a fork; the reviews are pairs of Account and state.
    branch = models.TextField(blank=True)
    sha = models.TextField(blank=True)
    reviews = models.JSONField(default=list)
    # It has all the approvals that it needs.
    is_approved = models.BooleanField(default=False)
    # When each Account last commented on it or pushed to it.
    spoke_at = models.JSONField(default=dict)

    # The last green pipeline and the red ones after it.
    pipelines = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.item_id
