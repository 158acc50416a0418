"""Every call that Qinghai makes to Feishu's API, by the feature that needs it. CI checks that none is missing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from connectors.errors import ServiceError


@dataclass(frozen=True)
class Call:
    method: str
    # With * for each id.
    path: str
    # As connectors.feishu.scopes names it. Empty if it needs no scope.
    feature: str

    def __str__(self) -> str:
        return f"{self.method} {self.path}"


BY_FEATURE = {
    "": """
        POST /auth/v3/tenant_access_token/internal  GET /bot/v3/info  GET /application/v6/scopes
        GET /event/v1/connection  POST /authen/v2/oauth/token  GET /authen/v1/user_info""",
    "Cards and replies": """
        POST /im/v1/messages  PATCH /im/v1/messages/*  GET /im/v1/messages  GET /im/v1/messages/*
        POST /im/v1/messages/*/reply  GET /im/v1/messages/*/resources/*""",
    "Sending and receiving files": "POST /im/v1/files  POST /im/v1/images  GET /im/v1/files/*  GET /im/v1/images/*",
    "Streamed answers": """
        POST /cardkit/v1/cards  PUT /cardkit/v1/cards/*  PUT /cardkit/v1/cards/*/elements/*/content""",
    "Voice messages": "POST /speech_to_text/v1/speech/file_recognize",
    "The directory": """
        GET /contact/v3/scopes  GET /contact/v3/departments/*  GET /contact/v3/departments/*/children
        GET /contact/v3/users/find_by_department  GET /contact/v3/users/*""",
    "Task lists": """
        GET /task/v2/tasklists/*/tasks  GET /task/v2/tasks/*  GET /task/v2/tasks/*/subtasks  GET /task/v2/comments""",
    "Bitable trackers": "GET /bitable/v1/apps/*/tables/*/fields  POST /bitable/v1/apps/*/tables/*/records/search",
    "Writing answers back to task lists": "PATCH /task/v2/tasks/*  POST /task/v2/comments",
    "Writing answers back to Bitable": """
        POST /bitable/v1/apps/*/tables/*/records/batch_get  PUT /bitable/v1/apps/*/tables/*/records/*""",
    "Approvals": "POST /approval/v4/tasks/search  GET /approval/v4/instances/*",
    "Approvals as they happen": "POST /approval/v4/approvals/*/subscribe",
    "Approved leave": "POST /attendance/v1/user_approvals/query",
    "Meeting notes": "GET /docx/v1/documents/*/raw_content  GET /minutes/v1/minutes/*/transcript",
    "Links to wiki pages": "GET /wiki/v2/spaces/get_node",
    "Skill: calendar": """
        POST /calendar/v4/freebusy/list  POST /calendar/v4/calendars/primary  POST /calendar/v4/calendars/primarys
        GET /calendar/v4/calendars/*/events/instance_view  POST /calendar/v4/calendars/*/events
        GET /calendar/v4/calendars/*/events/*  PATCH /calendar/v4/calendars/*/events/*
        GET /calendar/v4/calendars/*/events/*/attendees  POST /calendar/v4/calendars/*/events/*/attendees""",
    "Skill: cancelling meetings": "DELETE /calendar/v4/calendars/*/events/*",
    "Skill: meeting rooms": "GET /vc/v1/rooms",
    "Skill: searching the wiki": "POST /search/v2/doc_wiki/search  GET /wiki/v2/spaces/*/members",
    "Skill: tasks": "POST /task/v2/tasks",
    "Skill: spreadsheets": "GET /sheets/v3/spreadsheets/*/sheets/query  GET /sheets/v2/spreadsheets/*/values/*",
    "Skill: Minutes": "GET /minutes/v1/minutes/*",
    "Skill: Bitable": "GET /bitable/v1/apps/*  POST /bitable/v1/apps/*/tables/*/records",
    "Skills: who may see a document or table": """
        POST /drive/v1/metas/batch_query  GET /drive/v2/permissions/*/public  GET /drive/v1/permissions/*/members
        GET /im/v1/chats/*/members""",
}
CALLS = [
    Call(method, path, feature)
    for feature, text in BY_FEATURE.items()
    for method, path in re.findall(r"(\S+) (/\S+)", text)
]

# None where every try passed, and otherwise the first error.
Outcomes = dict[Call, ServiceError | None]
_outcomes: ContextVar[Outcomes | None] = ContextVar("outcomes", default=None)


def identify(method: str, path: str) -> Call | None:
    fitting = [each for each in CALLS if each.method == method and re.fullmatch(each.path.replace("*", "[^/]+"), path)]
    return min(fitting, key=lambda each: each.path.count("*"), default=None)


@contextmanager
def watching() -> Iterator[Outcomes]:
    """How each call that is made meanwhile turns out."""
    outcomes: Outcomes = {}
    token = _outcomes.set(outcomes)
    try:
        yield outcomes
    finally:
        _outcomes.reset(token)


@contextmanager
def noted(method: str, path: str) -> Iterator[None]:
    """Around a call, for whoever is watching."""
    outcomes = _outcomes.get()
    if outcomes is None or not (call := identify(method, path)):
        yield
        return
    try:
        yield
    except ServiceError as error:
        outcomes[call] = outcomes.get(call) or error
        raise
    outcomes.setdefault(call, None)
