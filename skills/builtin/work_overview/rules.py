import re
from typing import Any

from outreach.overview.projects import projects_meant
from outreach.overview.sight import project_names, seen_by
from people.models import Person, Policy

TELL = r"(?:告诉我|发我|[看查]一?[下看]?)?"
TEAM = r"(?:我们|咱们|我的?)?(?:小?组|团队|部门)里?"
END = r"[吗呢？?。]*"
STUCK = re.compile(
    rf"{TELL}{TEAM}(?:现在|最近)?(?:都?有(?:什么|哪些|啥|没有))?(?:事情?|任务)?卡[住着]了?的?(?:事情?|任务)?{END}"
    r"|what(?:'s| is) stuck(?: in (?:my|our) team)?\??",
    re.IGNORECASE,
)
RISKS = re.compile(
    rf"{TELL}(?:{TEAM}|我们?)?(?:现在|最近|[这本]周)?都?有(?:什么|哪些|啥|没有)风险{END}"
    r"|what(?:'s| is) at risk(?: in (?:my|our) team)?\??",
    re.IGNORECASE,
)
PROJECT = re.compile(
    rf"{TELL}(?P<name>[^，,。]{{1,40}}?)的?(?:现在)?(?:(?:进[度展]|进行|做)?到哪(?:一?步|儿|里)?了|进[度展]|(?:进[度展])?(?:如何|怎么?样)了?){END}"
)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if STUCK.fullmatch(text):
        return "team_stuck", {}
    if RISKS.fullmatch(text):
        return "list_risks", {}
    # 报销单到哪了 is asked in the same words.
    if (asked := PROJECT.fullmatch(text)) and projects_meant(
        asked["name"], project_names(seen_by(person), Policy.current())
    ):
        return "show_project", {"name": asked["name"]}
    return None
