"""Proving a tenant: each call to Feishu is tried where that changes nothing but the test's own chat."""

from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import islice

from django.utils import timezone

from connectors.errors import BadContent, MaybeTaken, ServiceError, Unreachable
from connectors.feishu import (
    approvals,
    bitable,
    bitable_rows,
    calendar,
    client,
    directory,
    files,
    history,
    rooms,
    tasks,
)
from connectors.feishu.calls import CALLS, Outcomes
from connectors.feishu.client import Receipt
from connectors.feishu.scopes import ESSENTIAL, feature_called, granted
from facts.models import Source
from facts.sources.health import SourceError
from facts.sources.refusals import SCOPE_MISSING
from facts.trackers.bitable import base_of
from operations.doctor.services import to_add
from operations.doctor.verdicts import Verdict, fault, note, ok

Kind = Source.Kind

# A picture of one pixel.
DOT = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")
REMEDIES = {
    **dict.fromkeys((11232, 230020, 99991400), "Wait a minute, and run this again."),
    230006: "Give the app the bot capability, and publish a version.",
    99991401: "Add this server's address to the app's IP allow list.",
    99991403: "Wait for next month's quota, or move to a paid plan.",
}


def try_the_rest(open_id: str, sent: Receipt | None) -> None:
    """Run it while `connectors.feishu.calls` is watching, which is how the results are kept."""
    trials: list[Callable[[], object]] = []
    if sent:
        trials += [partial(client.sent_since, sent.chat_id, sent.created_at), partial(history.message, sent.message_id)]
    held: set[str] = set()
    with suppress(ServiceError):
        held = granted()
    trials += [partial(trial, open_id) for name, trial in BY_FEATURE.items() if not feature_called(name).lacking(held)]
    for source in Source.objects.filter(is_enabled=True, kind__in=BY_SOURCE):
        trials.append(partial(BY_SOURCE[source.kind], source.address or open_id))
    for trial in trials:
        with suppress(ServiceError, SourceError, ValueError):
            trial()


def report(outcomes: Outcomes) -> Iterator[Verdict]:
    passed = [call for call in CALLS if call in outcomes and outcomes[call] is None]
    untried = [call for call in CALLS if call not in outcomes]
    yield from (ok(f"passed: {call}") for call in passed)
    for call in untried:
        yield note(f"not tried: {call}" + (f" ({call.feature})" if call.feature else ""))
    for call, error in outcomes.items():
        if error:
            yield fault(f"failed: {call}: {error}", remedy(error, call.feature))
    counts = f"{len(passed)} passed, {len(outcomes) - len(passed)} failed, {len(untried)} not tried."
    yield note(counts, "A call is not tried if it would change your data, or needs a source, a scope or a document.")


def remedy(error: ServiceError, feature: str) -> str:
    if error.code in REMEDIES:
        return REMEDIES[error.code]
    if error.code in (SCOPE_MISSING, 230027) and feature:
        return to_add(feature)
    if isinstance(error, Unreachable):
        return "Put them in the app's availability range, or the bot in their group, and publish a version."
    if error.code is None:
        return "Check that this machine reaches Feishu, and run this again."
    if feature == ESSENTIAL.name and isinstance(error, BadContent | MaybeTaken):
        return "Feishu does not take what Qinghai sends. Please report this line as a bug."
    return "Check the source's address, that it is shared with the app, and the app's data range."


def _files(open_id: str) -> None:
    """They are uploaded and fetched again, and sent to nobody."""
    for name, data, is_image in (("test.txt", b"Qinghai", False), ("dot.png", DOT, True)):
        files.download_own(files.upload(name, data, is_image), is_image)


def _calendar(open_id: str) -> None:
    day = timezone.now(), timezone.now() + timedelta(days=1)
    calendar.busy_times(open_id, *day)
    calendar.own_calendar()
    calendar.events_of(open_id, *day)


def _directory(open_id: str) -> None:
    directory.read_directory()
    directory.read_member(open_id)


def _task_list(address: str) -> None:
    for task in tasks.open_tasks(tasks.list_guid(address))[:1]:
        tasks.get_task(task.guid)
        tasks.open_subtasks(task.guid)
        tasks.latest_comments(task.guid)


def _bitable(address: str) -> None:
    link = bitable.table_link(address)
    base = base_of(link)
    bitable.columns(base, link.table_id)
    for row in bitable_rows.search(base, link.table_id, [], 1)[0]:
        bitable_rows.find(base, link.table_id, row.id)


def _approvals(code: str) -> None:
    for task in islice(approvals.pending_tasks(code), 1):
        approvals.read_instance(task.instance_code)


# Each is given the open_id of whoever gets the cards.
BY_FEATURE: dict[str, Callable[[str], object]] = {
    "Sending and receiving files": _files,
    "Skill: calendar": _calendar,
    "Skill: meeting rooms": lambda open_id: rooms.in_use(),
}
# Each is given the source's address or, if it covers the whole company, that open_id.
BY_SOURCE: dict[str, Callable[[str], object]] = {
    Kind.DIRECTORY: _directory,
    Kind.LEAVE: lambda open_id: approvals.read_absences([open_id], timezone.localdate(), timezone.localdate()),
    Kind.TASK_LIST: _task_list,
    Kind.BITABLE: _bitable,
    Kind.APPROVAL: _approvals,
    Kind.CHAT: lambda chat_id: client.sent_since(chat_id, timezone.now()),
}
