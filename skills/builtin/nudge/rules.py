import re
from typing import Any

from django.utils.translation import gettext as _

from concerns.titles import headline
from facts.matching import open_item_named, open_items_near
from facts.models import WorkItem
from people.models import Person
from people.org import team_of
from skills import trust
from skills.contacts.search import label, search
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run

ASKS = re.compile(
    r"(?:请|麻烦)?你?(?:(?:帮我|帮忙|替我)催(?:一?下|催)?|催(?:一?下|催))\s*(?P<name>[^的，,\s]{1,20})\s*[的，,\s]\s*"
    r"(?P<work>[^，,。]+?)(?:[，,]\s*有(?:结果|消息|进展)了?就?(?:告诉|通知|回复)我)?[。.]?"
)


def review(run: Run) -> Review:
    item = item_meant(run)
    details = f"{label(item.owner)}: {headline(item.title)}" if item.owner else ""
    return Review(
        needs_confirmation=trust.is_steered(run) or not trust.is_own_words(run, run.args["work"]), details=details
    )


def item_meant(run: Run) -> WorkItem:
    """The name and the work together must fit exactly one open item, of someone whom the asker may nudge."""
    asker, name, words = run.person, run.args["name"], run.args["work"]
    named = Person.objects.filter(pk__in=search(name).person_ids).exclude(pk=asker.pk)
    their_people = named.filter(pk__in=team_of(asker))
    allowed = named if asker.skill_role_in_force else their_people
    if not (asker.skill_role_in_force or their_people):
        raise SkillError(_("I can ask for you only about the work of your own people."))
    if not allowed:
        raise SkillError(_("I know no colleague called “%(name)s”.") % {"name": name})
    found = list(filter(None, (open_item_named(each, words) for each in allowed)))
    if len(found) == 1:
        return found[0]
    # Only a manager is shown the titles of someone's other work.
    near = found or [item for each in their_people for item in open_items_near(each, words)]
    refusal = _("“%(words)s” is not exactly one of %(name)s's open items, so I have asked nobody.")
    choices = [f"- {label(item.owner)}: {headline(item.title)}" for item in near if item.owner]
    raise SkillError("\n".join([refusal % {"words": words, "name": name}, *choices]))


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    match = ASKS.fullmatch(text)
    return match and ("nudge", {"name": match["name"], "work": match["work"]})
