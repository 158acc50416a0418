"""The issues and merge requests that a text names, written as `#12`, `!34` or `group/project#12`."""

import re
from itertools import chain, islice
from typing import Any

MOST = 50
SIGNS = {"Issue": "#", "WorkItem": "#", "MergeRequest": "!"}
# ASCII, because Chinese puts no space before a reference: 修复#12.
SHORT = re.compile(r"(?<![\w./&-])[\w./-]{0,255}[#!]\d{1,9}\b", re.ASCII)
LINK = re.compile(r"://[\w.:-]{1,255}/([\w./-]{1,255}?)/-/(issues|work_items|merge_requests)/(\d{1,9})\b", re.ASCII)


def named_in(*texts: Any) -> list[str]:
    text = "\n".join(each for each in texts if isinstance(each, str))
    short = (match[0] for match in SHORT.finditer(text))
    linked = (f"{match[1]}{'!' if match[2] == 'merge_requests' else '#'}{match[3]}" for match in LINK.finditer(text))
    return list(islice(dict.fromkeys(chain(short, linked)), MOST))


def note_target(noteable_type: Any, iid: Any) -> list[str]:
    """Nothing for a comment on a commit or a snippet."""
    return [f"{SIGNS[noteable_type]}{iid}"] if noteable_type in SIGNS and iid else []


def resolve(reference: str, project: str) -> tuple[str, str]:
    """The project's path and the local part, for a reference made in `project`."""
    start = max(reference.rfind("#"), reference.rfind("!"))
    path = reference[:start].strip("./-")
    if path and "/" not in path:
        path = f"{project.rpartition('/')[0]}/{path}"
    return path or project, reference[start:]
