from itertools import islice

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from connectors.feishu import wiki
from connectors.feishu.permissions import Right
from people.models import Person
from skills.builtin.office_ops import access
from skills.builtin.office_ops.feishu import asking_feishu, check_length, open_id_of
from skills.kit import SkillError
from skills.models import Run

MOST_PAGES = 5
LONGEST_EXCERPT = 200


def search_wiki(run: Run, query: str) -> str:
    """The wiki's pages on these words that the person can open."""
    check_length(_("search"), query, wiki.LONGEST_QUERY, is_required=True)
    open_id_of(run.person)
    with asking_feishu():
        # One at a time, as each costs several calls.
        shown = (_shown_to(run.person, hit) for hit in wiki.search(query.strip()))
        pages = list(islice(filter(None, shown), MOST_PAGES))
    return "\n\n".join(pages) or _("I found no page on “%(query)s” that I know you can open.") % {"query": query}


def _shown_to(person: Person, hit: wiki.Hit) -> str:
    """Nothing for a page that is closed to them. Even that it exists is not told."""
    try:
        if (file := access.find_file(hit.kind, hit.token, is_wiki=True)) is None:
            return ""
        access.require(person, file, Right.VIEW, "")
    except SkillError:
        return ""
    return "\n".join(filter(None, [file.title, Truncator(hit.excerpt).chars(LONGEST_EXCERPT), hit.link]))
