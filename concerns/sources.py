"""How far the sources can be believed at one moment."""

from dataclasses import dataclass, field

from facts.models import Source, WorkItem


@dataclass(frozen=True)
class Sources:
    by_id: dict[int | None, Source] = field(default_factory=dict)
    stale: frozenset[int] = frozenset()

    @classmethod
    def load(cls) -> "Sources":
        sources = list(Source.objects.defer("cursor").order_by())
        return cls({each.pk: each for each in sources}, frozenset(each.pk for each in sources if not each.is_fresh))

    def is_off(self, item: WorkItem) -> bool:
        return item.origin_id in self.by_id and not self.by_id[item.origin_id].is_enabled

    def is_failing(self, item: WorkItem) -> bool:
        """Then it may be done, for all we know."""
        return item.origin_id in self.stale

    @property
    def is_leave_unknown(self) -> bool:
        return any(self.by_id[pk].kind == Source.Kind.LEAVE and self.by_id[pk].is_enabled for pk in self.stale)
