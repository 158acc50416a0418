import re
from typing import Any

from people.models import Person

WIKI = r"(?:知识库|wiki)[里中上]?"
SEARCH = r"(?:搜索?|查找?|找)(?:一?下)?"
ASKING = re.compile(
    rf"(?:请|帮我)?(?:在?{WIKI}{SEARCH}|{SEARCH}{WIKI}|search the wiki for)[\s:：]*(?P<query>.+?)[。?？]?",
    re.IGNORECASE,
)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    match = ASKING.fullmatch(text.strip())
    return ("search_wiki", {"query": match["query"]}) if match else None
