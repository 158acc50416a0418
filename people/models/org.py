from collections.abc import Iterator
from typing import Any, TypeVar

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from people.models.changes import Watched
from people.models.layers import Org

Node = TypeVar("Node", bound=models.Model)


def upwards(node: Node | None, link: str) -> Iterator[Node]:
    """The node and all above it. It ends even on a circle, which two edits at the same moment could make."""
    seen = set()
    while node is not None and node.pk not in seen:
        seen.add(node.pk)
        yield node
        node = getattr(node, link)


class Department(Watched):
    name = models.CharField(_("name"), max_length=100, unique=True)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children", verbose_name=_("part of")
    )
    skill_role = models.CharField(
        _("skills by default"),
        max_length=10,
        choices=[(each.value, each.label) for each in (Org.SkillRole.USER, Org.SkillRole.NONE)],
        blank=True,
        help_text=_("For members with no skill role of their own. Empty means as in the department above."),
    )

    history = HistoricalRecords()

    class Meta:
        ordering = ["name"]
        verbose_name = _("department")
        verbose_name_plural = _("departments")

    def __str__(self) -> str:
        return self.name

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        # Without its last department, a pilot would be the whole company.
        if self.is_in_the_pilot:
            raise models.ProtectedError("The department is named in the company policy's pilot.", {self})
        return super().delete(*args, **kwargs)

    @property
    def is_in_the_pilot(self) -> bool:
        return bool(apps.get_model("people.Policy").objects.filter(live_departments=self).exists())

    def clean(self) -> None:
        if self in upwards(self.parent, "parent"):
            raise ValidationError({"parent": _("A department cannot be part of itself.")})

    def lineage(self) -> list["Department"]:
        """This department first, its top-level department last."""
        return list(upwards(self, "parent"))
