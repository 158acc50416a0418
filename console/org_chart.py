"""The part of the org chart that one page draws: a root, the people under it, and the first few under each of them."""

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Prefetch, Q, QuerySet, Subquery

from people.models import Person

MOST_LEAVES = 8


def on_chart(people: QuerySet[Person]) -> QuerySet[Person]:
    """Someone who has left stays for as long as anyone reports to them, or those people could not be found."""
    has_reports = Exists(Person.objects.filter(report_to=OuterRef("pk")))
    return people.filter(Q(status=Person.Status.ACTIVE) | has_reports)


def tops(people: QuerySet[Person]) -> QuerySet[Person]:
    return people.filter(Q(report_to=None) | ~Q(report_to__in=people.values("pk")))


def branches(people: QuerySet[Person], root: Person | None) -> QuerySet[Person]:
    level = people.filter(report_to=root) if root else tops(people)
    leaves = Prefetch("direct_reports", _as_nodes(people)[:MOST_LEAVES], to_attr="shown_reports")
    return _as_nodes(level).prefetch_related(leaves)


def _as_nodes(people: QuerySet[Person]) -> QuerySet[Person]:
    reports = on_chart(Person.objects.filter(report_to=OuterRef("pk"))).order_by()
    count = Subquery(
        reports.annotate(count=Func(F("pk"), function="COUNT", output_field=IntegerField())).values("count")
    )
    # Those with a team come first, so that the structure is on the first page.
    return (
        people.select_related("department").annotate(report_count=count).order_by("-report_count", "display_name", "pk")
    )
