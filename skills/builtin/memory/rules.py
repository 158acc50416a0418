import re
from typing import Any

from django.utils.translation import gettext as _

from people.models import Person
from skills import trust
from skills.hooks import Review
from skills.kit import SkillError
from skills.memory import lasting
from skills.models import Memory, Run

PLEASE = r"(?:请|麻烦)?你?(?:帮我)?"
KEEP = re.compile(
    rf"{PLEASE}记住(?![了啦吧没吗])[\s:：,，]*(?P<text>.+)"
    rf"|(?P<habit>以后{PLEASE}(?:叫|称呼)我.+)|remember(?: that|:) (?P<english>.+)",
    re.DOTALL | re.IGNORECASE,
)
LIST = re.compile(
    r"你都?(?:记得|记住了|记了)我?的?(?:什么|哪些|啥)事?[呢？?]*|what do you remember(?: about me)?\??", re.IGNORECASE
)
FORGET = re.compile(rf"{PLEASE}忘掉(?!了)[\s:：]*(?P<which>.+?)[吧。]*")


def review(run: Run) -> Review:
    if run.shortcut == "remember":
        to_keep(run)
        return Review(needs_confirmation=trust.is_steered(run) or not trust.is_own_words(run, run.args["text"]))
    if run.shortcut == "forget":
        return Review(needs_confirmation=trust.is_steered(run), details=to_forget(run).text)
    return Review()


def to_keep(run: Run) -> str:
    text = " ".join(run.args["text"].split())
    if not 0 < len(text) <= lasting.LONGEST:
        raise SkillError(_("Please say what to remember in at most %(limit)d characters.") % {"limit": lasting.LONGEST})
    if run.person.memories.exclude(text=text).count() >= lasting.MOST:
        raise SkillError(
            _("I already keep %(limit)d things for you. Have me forget one first.") % {"limit": lasting.MOST}
        )
    return text


def to_forget(run: Run) -> Memory:
    found = lasting.meant_by(run.args["which"], run.person)
    if len(found) != 1:
        raise SkillError(_("That is not exactly one of the things that I remember. /memories gives their numbers."))
    return found[0]


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if LIST.fullmatch(text):
        return "list_memories", {}
    if match := FORGET.fullmatch(text):
        return "forget", {"which": match["which"]}
    match = KEEP.fullmatch(text)
    return match and ("remember", {"text": match["text"] or match["habit"] or match["english"]})
