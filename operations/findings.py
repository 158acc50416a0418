"""What the audit has found stuck, and the words for it. They hold counts and names of parts, never of people."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from operations.models import Finding

Kind = Finding.Kind

# Two audits in a row must see it, so that catching up after a restart alarms nobody.
LASTING = timedelta(minutes=10)
MOST_NAMED = 5


def note(kind: Kind, subjects: Iterable[object]) -> None:
    now = timezone.now()
    seen = [Finding(kind=kind, subject=each, since=now, seen_at=now) for each in sorted(set(map(str, subjects)))]
    Finding.objects.bulk_create(
        seen, update_conflicts=True, unique_fields=["kind", "subject"], update_fields=["seen_at"]
    )


def confirmed() -> QuerySet[Finding]:
    return Finding.objects.filter(seen_at__gte=F("since") + LASTING)


def sentences(findings: Iterable[Finding]) -> list[str]:
    """One for each kind."""
    by_kind = defaultdict(list)
    for finding in findings:
        by_kind[finding.kind].append(_(finding.subject) if finding.kind == Kind.SILENT_PART else finding.subject)
    return [_sentence(kind, by_kind[kind]) for kind in Kind if kind in by_kind]


def _sentence(kind: Kind, subjects: list[str]) -> str:
    named = ", ".join(subjects[:MOST_NAMED])
    if len(subjects) > MOST_NAMED:
        named = _("%(named)s and %(count)s more") % {"named": named, "count": len(subjects) - MOST_NAMED}
    return _("%(finding)s: %(subjects)s") % {"finding": kind.label, "subjects": named}
