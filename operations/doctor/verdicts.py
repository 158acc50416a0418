from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    # A note is worth knowing, but Qinghai works without it.
    grade: Literal["ok", "note", "FAULT"]
    finding: str
    remedy: str = ""


def ok(finding: str) -> Verdict:
    return Verdict("ok", finding)


def note(finding: str, remedy: str = "") -> Verdict:
    return Verdict("note", finding, remedy)


def fault(finding: object, remedy: str) -> Verdict:
    return Verdict("FAULT", str(finding), remedy)
