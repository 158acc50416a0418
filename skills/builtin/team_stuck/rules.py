import re
from typing import Any

from people.models import Person

ASKS = re.compile(
    r"(?:告诉我|发我|[看查]一?[下看]?)?(?:我们|咱们|我的?)?(?:小?组|团队|部门)里?(?:现在|最近)?(?:都?有(?:什么|哪些|啥|没有))?"
    r"(?:事情?|任务)?卡[住着]了?的?(?:事情?|任务)?[吗呢？?。]*"
    r"|what(?:'s| is) stuck(?: in (?:my|our) team)?\??",
    re.IGNORECASE,
)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    return ("team_stuck", {}) if ASKS.fullmatch(text) else None
