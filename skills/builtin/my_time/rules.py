import re
from typing import Any

from people.models import Person
from skills.builtin.my_time import changes
from skills.commands.reading import SLASH
from skills.contacts.search import search
from skills.hooks import Review
from skills.models import Run

AWAY = r"[请休](?:年|病|事)?假"
DAYS = r"(?P<days>[从今明后下本这周星礼0-9一二三四五六七八九十][^，,。]{1,30}?)"
LEAVE = re.compile(rf"我{DAYS}要?{AWAY}[。]?")
NO_LEAVE = re.compile(rf"(?:取消我?的?{DAYS}?的?{AWAY}|我?要?销假)[。]?")
DELEGATE = re.compile(r"把?我的代理人(?:是|改[成为]|设[成为]|设置为)\s*(?P<name>[^\s谁？?，,。]{1,20})[。]?")
CLOCK = r"([0-9]{1,2})(?:[:：]([0-9]{2})|点(半)?)"
HOURS = re.compile(rf"把?我的(?:工作|上班)时间(?:是|改[成为]|设[成为])\s*{CLOCK}\s*[到至~-]\s*{CLOCK}[。]?")
BRIEF = r"(?:我的)?(?:每日)?简报"
MOVE_BRIEF = re.compile(rf"把?{BRIEF}(?:时间)?(?:改[成为到]|设[成为])\s*(下午|晚上)?(?:早上|上午)?{CLOCK}发?[。]?")
STOP_BRIEF = re.compile(rf"(?:关闭|关掉|停掉|取消|(?:别|不要|不用)再?(?:给我)?发){BRIEF}了?[。]?")
RESUME_BRIEF = re.compile(rf"(?:恢复|开启){BRIEF}[。]?")


def review(run: Run) -> Review:
    """Each of these changes who hears of work and when, so only a command that leaves no doubt goes unconfirmed."""
    is_typed_out = bool(SLASH.fullmatch(run.request.text))
    match run.shortcut:
        case "add_leave":
            details = changes.in_words(changes.new_leave(run))
        case "cancel_leave":
            details = changes.in_words(changes.leave_to_cancel(run))
        case "set_delegate":
            details = changes.delegate_in_words(run)
            is_typed_out = is_typed_out and (changes.delegate(run) is None or search(run.args["name"]).is_exact)
        case "set_brief":
            changes.brief(run)
            details = ""
        case _:
            changes.hours(run)
            details = ""
    return Review(needs_confirmation=not is_typed_out, details=details)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if match := LEAVE.fullmatch(text):
        return "add_leave", {"days": match["days"]}
    if match := NO_LEAVE.fullmatch(text):
        return "cancel_leave", {"day": match["days"] or ""}
    if match := DELEGATE.fullmatch(text):
        return "set_delegate", {"name": match["name"]}
    if match := HOURS.fullmatch(text):
        start, end = _minutes(*match.groups()[:3]), _minutes(*match.groups()[3:])
        # 10点到7点 ends in the evening.
        end += 12 * 60 if end <= start < 12 * 60 else 0
        return "set_hours", {"start": _clock(start), "end": _clock(end)}
    if match := MOVE_BRIEF.fullmatch(text):
        minutes = _minutes(*match.groups()[1:])
        return "set_brief", {"at": _clock(minutes + (12 * 60 if match[1] and minutes < 12 * 60 else 0))}
    if STOP_BRIEF.fullmatch(text) or RESUME_BRIEF.fullmatch(text):
        return "set_brief", {"at": "on" if RESUME_BRIEF.fullmatch(text) else "off"}
    return None


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    return int(hour) * 60 + (30 if half else int(minute or 0))


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
