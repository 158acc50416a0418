"""Reading a message as its recipient would, with no help from Qinghai's records."""

import re
from dataclasses import dataclass, field
from typing import Any

from sandbox.feishu import controls

HEADING = re.compile(r"\*\*(\w+)\*\*")


@dataclass
class Section:
    matter: str
    words: str = ""
    # By what each does, or opens.
    controls: dict[str, dict[str, Any]] = field(default_factory=dict)


def sections(content: dict[str, Any]) -> list[Section]:
    found: list[Section] = []
    for element in content.get("body", {}).get("elements", []):
        if heading := HEADING.match(element.get("content", "")):
            found.append(Section(heading[1]))
        elif found and element["tag"] == "div":
            found[-1].words += element["text"]["content"]
        elif found:
            found[-1].controls |= {
                _value(each).get("of") or _value(each)["do"]: each
                for each in controls(element)
                if "matter" in _value(each)
            }
    return found


def is_unprompted(content: dict[str, Any]) -> bool:
    return any(_value(control)["do"] == "why" for control in controls(content))


def _value(control: dict[str, Any]) -> dict[str, Any]:
    value: dict[str, Any] = control["behaviors"][0]["value"]
    return value
