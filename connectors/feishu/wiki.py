"""Searching the wiki as the app. What it finds says nothing of what a person may open."""

import html
import re
from dataclasses import dataclass

from connectors.feishu.documents import parse_link
from connectors.feishu.reading import read, read_all

LONGEST_QUERY = 30
MOST_HITS = 20


@dataclass(frozen=True)
class Hit:
    link: str
    token: str
    kind: str
    excerpt: str


@dataclass(frozen=True)
class Member:
    # openid, openchat or opendepartmentid.
    member_type: str
    member_id: str


def search(query: str) -> list[Hit]:
    body = {"query": query, "wiki_filter": {}, "page_size": MOST_HITS}
    hits = []
    for unit in read("/search/v2/doc_wiki/search", body=body, is_polling=False).get("res_units") or []:
        match unit:
            case {"result_meta": {"url": str(link), "doc_types": str(kind)}} if page := parse_link(link, ("wiki",)):
                excerpt = html.unescape(re.sub(r"</?(?:hb?|em)>", "", str(unit.get("summary_highlighted") or "")))
                hits.append(Hit(link, page[1], kind.lower(), " ".join(excerpt.split())))
    return hits


def members_of(space_id: str) -> list[Member]:
    rows = read_all(f"/wiki/v2/spaces/{space_id}/members", 50, key="members", is_polling=False)
    return [Member(str(row.get("member_type")), str(row.get("member_id"))) for row in rows if isinstance(row, dict)]
