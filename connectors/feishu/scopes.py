"""What to switch on in Feishu's developer console, feature by feature, and what has been."""

from collections.abc import Collection
from dataclasses import dataclass

from connectors.errors import MaybeTaken
from connectors.feishu.transport import call

GRANTED = 1


@dataclass(frozen=True)
class Feature:
    name: str
    scopes: tuple[str, ...]
    events: tuple[str, ...] = ()
    callbacks: tuple[str, ...] = ()
    # The kind of source that cannot work without these scopes.
    source: str = ""

    def lacking(self, held: Collection[str]) -> list[str]:
        return [scope for scope in self.scopes if scope not in held and WIDER.get(scope, set()).isdisjoint(held)]


def _feature(name: str, scopes: str, events: str = "", callbacks: str = "", source: str = "") -> Feature:
    return Feature(name, tuple(scopes.split()), tuple(events.split()), tuple(callbacks.split()), source)


ESSENTIAL = _feature(
    "Cards and replies",
    "im:message:send_as_bot im:message.p2p_msg:readonly im:message:readonly",
    events="im.message.receive_v1",
    callbacks="card.action.trigger",
)
DIRECTORY = _feature(
    "The directory",
    "contact:contact.base:readonly contact:user.base:readonly contact:user.department:readonly "
    "contact:user.employee:readonly contact:department.base:readonly contact:department.organize:readonly",
    events="contact.user.created_v3 contact.user.updated_v3 contact.user.deleted_v3 contact.department.created_v3 "
    "contact.department.updated_v3 contact.department.deleted_v3 contact.scope.updated_v3",
    source="directory",
)
BITABLE_SKILL = _feature(
    "Skill: Bitable",
    "base:app:read base:field:read base:record:read base:record:retrieve base:record:create base:record:update",
)
FEATURES = [
    ESSENTIAL,
    _feature("Requests in groups", "im:message.group_at_msg:readonly"),
    _feature("Sending and receiving files", "im:resource"),
    _feature("Voice messages", "speech_to_text:speech"),
    _feature("Summaries and quoted messages in groups", "im:message.group_msg"),
    _feature("Streamed answers", "cardkit:card:write"),
    DIRECTORY,
    _feature("Task lists", "task:tasklist:read task:task:read task:comment:read", source="task_list"),
    _feature("Bitable trackers", "bitable:app:readonly", source="bitable"),
    _feature("Writing answers back to task lists", "task:task:write task:comment:write"),
    _feature("Writing answers back to Bitable", "bitable:app"),
    _feature("Approvals", "approval:approval:readonly", source="approval"),
    _feature("Approvals as they happen", "approval:definition", events="approval_instance approval_task"),
    _feature("Approved leave", "attendance:task:readonly", events="leave_approval", source="leave"),
    _feature("Promises in group chats", "im:message.group_msg", source="chat"),
    _feature("Meeting notes", "docx:document:readonly minutes:minutes.transcript:export"),
    _feature("Links to wiki pages", "wiki:node:read"),
    _feature(
        "Skill: calendar",
        "calendar:calendar:read calendar:calendar.free_busy:read calendar:calendar.event:read "
        "calendar:calendar.event:create calendar:calendar.event:update",
    ),
    _feature("Skill: cancelling meetings", "calendar:calendar.event:delete"),
    _feature("Skill: meeting rooms", "vc:room:readonly"),
    _feature("Skill: searching the wiki", "search:docs:read wiki:node:read wiki:member:retrieve"),
    _feature("Skill: tasks", "task:task:write"),
    _feature("Skill: documents", "docx:document:readonly"),
    _feature("Skill: spreadsheets", "sheets:spreadsheet:readonly"),
    _feature("Skill: Minutes", "minutes:minutes:readonly minutes:minutes.transcript:export"),
    BITABLE_SKILL,
    _feature(
        "Skills: who may see a document or table",
        "drive:drive.metadata:readonly docs:permission.member:retrieve docs:permission.setting:read "
        "im:chat.members:read contact:contact.base:readonly contact:user.department:readonly "
        "contact:department.organize:readonly",
    ),
]
# What a new app starts with. It can change nothing but its own messages.
STARTING = (
    "Cards and replies",
    "Requests in groups",
    "Sending and receiving files",
    "The directory",
    "Task lists",
    "Bitable trackers",
)
# Scopes that an app may hold in place of the narrow one that we ask for.
WIDER = {
    **{scope: {"im:message"} for scope in ("im:message:send_as_bot", "im:message:readonly")},
    **{scope: {"contact:contact:readonly_as_app"} for scope in DIRECTORY.scopes},
    **{scope: {"bitable:app"} for scope in (*BITABLE_SKILL.scopes, "bitable:app:readonly")},
    **{f"task:{thing}:read": {f"task:{thing}:write"} for thing in ("tasklist", "task", "comment")},
    "approval:approval:readonly": {"approval:approval"},
    "docx:document:readonly": {"docx:document"},
}


def feature_called(words: str) -> Feature:
    """By its name, or by a part of it that fits no other. A ValueError says what to choose from."""
    wanted = words.strip().casefold()
    fitting = [each for each in FEATURES if wanted in each.name.casefold()]
    match [each for each in fitting if each.name.casefold() == wanted] or fitting:
        case [feature]:
            return feature
        case several:
            names = "; ".join(each.name for each in several or FEATURES)
            raise ValueError(
                f"“{words}” names {'several features' if several else 'no feature'}. Choose from: {names}."
            )


def granted() -> set[str]:
    """Those that the app holds in its own name, and not on behalf of a user."""
    match call("GET", "/application/v6/scopes"):
        case {"scopes": list(scopes)} if all(isinstance(each, dict) for each in scopes):
            held = [each for each in scopes if each.get("grant_status") == GRANTED and each.get("scope_type") != "user"]
            return {str(each.get("scope_name")) for each in held}
    raise MaybeTaken("Feishu's answer held no list of scopes")
