import re
from typing import Any

from people.models import Person

ASKS = re.compile(
    r"(?:告诉(?=我)|发我|告诉我|[看查]一?[下看]?)?(?:我的?(?:现在|今天|手上|手头)?还?(?:都?有(?:什么|哪些|啥))?(?:待办|任务)(?:事项)?|待办)[吗呢？?。]*"
    r"|(?:what(?:'s| is| are) (?:on )?)?my (?:to-?dos?|to-?do list|tasks)\??",
    re.IGNORECASE,
)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    return ("my_work", {}) if ASKS.fullmatch(text) else None
