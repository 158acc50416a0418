import re
from typing import Any

from people.models import Person
from skills.builtin.system_ops.sentences import is_just

RESOURCE = "cpu|内存|磁盘|硬盘|负载|memory|disk"
STATUS = (
    rf"(?:系统|运行)?状态(?:怎么样|如何|正常)?|(?:system)?status"
    rf"|(?:(?:{RESOURCE})[和与、]?)+(?:空间|使用率?|占用率?|情况|space|usage|还?剩多少|还有多少|多少|满了没?|高不高|怎么样|如何)*"
)
# A bare "status" could be asking after anything.
OF_A_MACHINE = re.compile(rf"{RESOURCE}|系统|机|电脑|服务器|system|machine|server|host|computer|\d", re.I)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    return ("system_status", {}) if OF_A_MACHINE.search(text) and is_just(STATUS, text) else None
