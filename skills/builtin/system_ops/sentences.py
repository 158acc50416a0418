"""Matching the whole of a short request, whichever machine it names and however politely it is put."""

import re

from skills.machines import fleet
from skills.models.machines import Machine

LONGEST = 80
MANNERS = (
    r"请|麻烦|帮我|[发给]+我|[查看]+一?下?|现在|目前|当前|的"
    r"|\b(?:please|can you|show|send|check|me|the|of|on)\b"
)
COMPUTER = r"服务器|电脑|主机|本机|机器|机|\b(?:machine|host|server|computer)\b"
ENDING = r"[\s吧吗呢啊。，？！.,?!]+"


def is_just(request: str, text: str) -> bool:
    """`request` is a pattern, written without spaces, for what is left of the text."""
    if len(text) > LONGEST:
        return False
    name, text = fleet.named_in(text), text.lower()
    if name:
        for called in sorted([name, *_aliases(name)], key=len, reverse=True):
            text = re.sub(rf"(?<![a-z0-9]){re.escape(called.lower())}(?![a-z0-9])", " ", text)
    text = re.sub(rf"(?:{COMPUTER})上?|{MANNERS}", " ", text, flags=re.A)
    return bool(re.fullmatch(rf"[把在]?上?(?:{request})", re.sub(ENDING, "", text)))


def _aliases(name: str) -> list[str]:
    return [alias for machine in Machine.objects.filter(name=name).only("aliases") for alias in machine.aliases]
