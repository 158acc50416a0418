"""What the database says of the running parts and of the company."""

from collections.abc import Iterator

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from facts.models import Source
from facts.sources.org_chart import climb
from operations import checkup
from operations.doctor.verdicts import Verdict, fault, note, ok
from people.calendar import is_published
from people.directory import channels_of
from people.models import CalendarDay, Person, Policy
from people.org import sensitive_recipient
from skills.models.office import DataSource

MOST_NAMED = 5
START = "Start `qinghai run`. If the parts run apart, start this one and a worker, and read their logs."
CONNECT = "Check the credentials and the network. For Feishu, choose the long connection in its developer console."


def parts() -> Iterator[Verdict]:
    for pulse in checkup.pulses():
        if pulse.last is None:
            yield fault(f"{pulse.label}: it has never run.", START)
        elif pulse.has_gap or pulse.last.detail == "Stopped":
            yield fault(f"{pulse.label}: last seen {timezone.localtime(pulse.last.seen_at):%F %T %Z}.", START)
        elif not pulse.last.is_up:
            yield fault(f"{pulse.label}: {pulse.last.detail}", CONNECT)
        else:
            yield ok(f"{pulse.label}: running.")
    yield from _events()


def _events() -> Iterator[Verdict]:
    match settings.FEISHU_EVENTS:
        case "webhook" if settings.FEISHU_ENCRYPT_KEY and settings.FEISHU_VERIFICATION_TOKEN:
            yield note("Feishu's events come by webhook.", "Only a test card shows that they arrive: use --card.")
        case "webhook":
            yield fault("Feishu's webhook refuses everything.", "Set FEISHU_ENCRYPT_KEY and FEISHU_VERIFICATION_TOKEN.")
        case "off":
            yield note("FEISHU_EVENTS is off, so replies and presses do not arrive.")
        case other if other != "websocket":
            yield fault(f"FEISHU_EVENTS={other} is unknown.", "Use websocket, webhook or off.")


def console() -> Iterator[Verdict]:
    if not checkup.admins().exists():
        yield fault("There is no admin.", "Run `qinghai setup`.")
    if settings.QINGHAI_HOSTS and not settings.QINGHAI_TLS:
        yield note("Logins may travel unencrypted.", "Put a TLS proxy in front, and set QINGHAI_TLS=on.")
    mode = Policy.current().mode
    yield ok("The mode is live.") if mode == Policy.Mode.LIVE else note(f"The mode is {mode}.", "Set it in /health/.")


def org_chart() -> Iterator[Verdict]:
    active = Person.objects.filter(status=Person.Status.ACTIVE)
    if not active.exists():
        yield fault(
            "It has nobody in it.", "Run `qinghai import_people FILE`, or add the Feishu directory as a source."
        )
        return
    yield ok(f"People in it: {active.count()}.")
    above = dict(Person.objects.values_list("pk", "report_to"))
    in_a_circle = [pk for pk in above if pk in climb(above, above[pk])]
    unmanaged = active.filter(report_to=None, escalation_path=None).exclude(org_level=Person.OrgLevel.BOSS)
    if names := _named(active.filter(pk__in=in_a_circle)):
        yield fault(f"They report to each other in a circle: {names}.", "Correct their managers in /admin/.")
    if names := _named(unmanaged):
        yield note(f"They have no manager to escalate to: {names}.", "Give them one in /admin/.")
    if names := _named(active.filter(report_to__status=Person.Status.LEFT)):
        yield note(f"Their manager has left: {names}.", "Give them another in /admin/.")
    if names := _named(active.filter(channel_bindings=None)):
        grade = note if active.filter(channel_bindings__isnull=False).exists() else fault
        yield grade(
            f"They have no account to write to: {names}.", "Have them write to the bot, and bind it in /health/."
        )
    yield _sensitive_topics()


def _sensitive_topics() -> Verdict:
    person = sensitive_recipient(Policy.current())
    if person is None:
        return fault("Nobody would hear of sensitive topics.", "Name someone with `qinghai setup`, or mark the boss.")
    if not channels_of(person):
        return fault(f"Sensitive topics go to {person}, who has no account.", "Bind their account in /admin/.")
    return ok(f"Sensitive topics go to {person}.")


def _named(people: QuerySet[Person]) -> str:
    names = list(people.values_list("display_name", flat=True))
    return ", ".join(names[:MOST_NAMED]) + (f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else "")


def sources() -> Iterator[Verdict]:
    for source in Source.objects.filter(is_enabled=True, working_since=None).exclude(last_error=""):
        yield fault(f"{source}: {source.last_error}", "Mend that, or switch the source off in /admin/.")


def passwords() -> Iterator[Verdict]:
    for source in DataSource.objects.all():
        if source.has_lost_its_key:
            yield fault(
                f"The password of the report database {source} cannot be read: it was stored under another data key.",
                "Put back the data folder's data_key, or QINGHAI_DATA_KEY, or type the password again in /admin/.",
            )


def calendar() -> Iterator[Verdict]:
    policy, this_year = Policy.current(), timezone.localdate().year
    if policy.calendar != Policy.Calendar.CHINA:
        yield ok(f"{policy.get_calendar_display()}.")
        return
    overdue = checkup.unpublished_years(policy)
    for year in (this_year, this_year + 1):
        if is_published(year):
            yield ok(f"The holidays and make-up days of {year} are known.")
        elif CalendarDay.objects.filter(day__year=year, is_working_day=True).exists():
            yield ok(f"The make-up days of {year} are entered as calendar exceptions.")
        elif year in overdue:
            remedy = "Run `pip install --upgrade holidays`, or enter them as calendar exceptions in /admin/."
            yield fault(f"The make-up days of {year} are not known.", remedy)
        else:
            yield note(f"The make-up days of {year} are not known yet. They are announced in the autumn.")
