"""How people name a machine: "B", "B 机", "on B", or by another name that an admin gave it."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from skills.models.machines import Machine

# These mean the server's own machine, unless an admin gave them to another.
THE_SERVER = {"本机", "服务器", "server", "theserver", "local", "localhost"}

# Not part of a longer word, a path or an address.
START = r"(?<![A-Za-z0-9_./\\@-])"
END = r"(?![A-Za-z0-9_/\\@]|[.-][A-Za-z0-9]|:[/\\])"
TOKEN = r"[A-Za-z0-9]+(?:[_.-][A-Za-z0-9]+)*"
# 机 also begins many words that have nothing to do with computers.
NO_OTHER_WORD = r"(?![制会构密房场票型柜械率遇]|器人|器学习)"
KIND = rf"(?:服务器|电脑|主机|机{NO_OTHER_WORD}器?)"
KIND_FIRST = r"(?:机器|服务器|电脑|主机|\b(?:machine|host|server|computer)\b)"
# What could hardly be anything but a machine's name: C or web-02, but not the quarter Q3.
LABEL = rf"(?:(?-i:[B-HJ-Z])|(?!Q[1-4]\b)(?=[A-Za-z][A-Za-z_-]*\d){TOKEN})"
USES = "测试|生产|开发|备份|备用|构建|打包|跳板|堡垒|线上|预发|正式|财务|前台|数据库"
# "Dell 服务器" is a machine in a request for a log, but only a purchase in a request to split its tax.
PERHAPS_A_MACHINE = [
    # POS 机 and ATM 机 are not computers.
    rf"{START}(?!(?-i:[A-Z]{{2,4}})\s*机(?![器上]))({TOKEN})\s*{KIND}",
    rf"((?:\d+|[一二三四五六七八九十]+)\s*号\s*(?:{USES})?{KIND})",
    rf"{START}((?:{USES}){KIND}\d*)(?![/\\])",
    rf"{KIND_FIRST}\s*({LABEL}|(?-i:A)){END}(?!\s*(?:盘|drive))",
]
PLAINLY_A_MACHINE = [
    rf"在\s*({TOKEN})\s*{KIND}上",
    rf"在\s*((?:\d+|[一二三四五六七八九十]+)\s*号\s*{KIND}|(?:{USES}){KIND}\d*)上",
    rf"\b(?:on\s+(?:machine|host)\s+|machine\s*=\s*)({TOKEN}){END}",
    rf"\bon\s+({LABEL}){END}(?!:|\s*drive)",
    rf"在\s*({LABEL}|(?-i:A))\s*上",
]
# What may stand around a name, from the outside in: 在 B 机器上, on machine B.
WRAPPINGS = [r"^(?:on\s+|在)|上$", r"(?<=机)器$", rf"^{KIND_FIRST}|(?:{KIND}|{KIND_FIRST})$"]


def key(name: str) -> str:
    """The same for every way of typing one name."""
    return "".join(_normal(name).casefold().split())


def called(name: str, machines: Sequence[Machine]) -> Machine | None:
    # A machine that nobody has enabled yet cannot take over another's name.
    ranked = sorted(machines, key=lambda machine: not machine.is_enabled)
    for wanted in map(key, accumulate(WRAPPINGS, _without, initial=_normal(name).strip())):
        for machine in ranked:
            if wanted in map(key, [machine.name, *machine.aliases]):
                return machine
    return next((each for each in machines if each.is_server), None) if key(name) in THE_SERVER else None


def first_named(text: str, machines: Sequence[Machine], is_about_machines: bool) -> str:
    """The name of the first machine that the text speaks of. An unknown one is returned as it was written."""
    text = _normal(text)
    known = [_mention(name) for machine in machines for name in (machine.name, *machine.aliases)]
    unknown = [*PLAINLY_A_MACHINE, *(PERHAPS_A_MACHINE if is_about_machines else [])]
    found = [match for pattern in (*known, "(本机)(?![构制关])", *unknown) for match in _matches(pattern, text)]
    if not found:
        return ""
    first = min(found, key=lambda match: (match.start(1), -len(match[1])))
    machine = called(first[1], machines) or called(first[0], machines)
    return machine.name if machine else first[1]


def _without(text: str, wrapping: str) -> str:
    return re.sub(wrapping, "", text, flags=re.I | re.A).strip()


def _matches(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, text, re.I | re.A))


def _mention(name: str) -> str:
    name = key(name)
    spelled = r"\s*".join(map(re.escape, name))
    if re.fullmatch(r"[a-z]+|\d+|.", name):
        # A letter or a plain word counts only where a machine is plainly meant.
        before = rf"(?:\bon\s+(?!(?-i:a)\s+\w)|{KIND_FIRST}\s*(?!(?-i:a)\s+[a-z]))(?={spelled}{END}(?!\s*(?:盘|drive)))"
        after = rf"{START}(?={spelled}\s*(?:{KIND}|上(?![传线午周个次月班海报])))"
        return rf"(?:{before}|{after})({spelled})"
    if name[-1].isascii():
        return rf"{START}({spelled}){END}"
    return rf"{START}({spelled}){NO_OTHER_WORD if name.endswith('机') else ''}(?![/\\])"


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
