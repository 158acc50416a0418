import re
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Department, Person
from people.org import people_under
from skills.builtin.office_ops.feishu import check_length, listed
from skills.contacts.search import label
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run

MOST_PEOPLE = 200
MOST_NAMED = 20
MOST_ON_THE_CARD = 40
MOST_A_DAY = 5
MY_TEAM = r"(?:我们?的?|全|整个)?(?:团队|组里?|小组)|大家|(?:my |the )?team"
NOTIFYING = re.compile(
    rf"(?:请|帮我)?通知(?:一下)?(?P<team>{MY_TEAM}|\w{{1,12}}部门?)\s*[:：]\s*(?P<text>.+)", re.DOTALL
)
LISTING = re.compile(r"(?:通知)?(?:还有)?谁还?(?:没有?|未)确认(?:通知|收到)?[?？。]?")


def review(run: Run) -> Review:
    if run.shortcut != "notify_team":
        return Review()
    check_length(_("notice"), run.args["text"], 1500, is_required=True)
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    today = run.person.runs.filter(shortcut=run.shortcut, status=Run.Status.DONE, ended_at__gte=midnight)
    if today.count() >= MOST_A_DAY:
        raise SkillError(
            _("I can send %(most)d notices a day for you, and today's are used up.") % {"most": MOST_A_DAY}
        )
    people = audience(run.person, run.args["team"])
    names = listed(map(label, people[:MOST_ON_THE_CARD])) + ("…" if people[MOST_ON_THE_CARD:] else "")
    details = _("Recipients (%(count)d), each in their working hours: %(names)s") % {
        "count": len(people),
        "names": names,
    }
    return Review(True, details)


def audience(asker: Person, team: str) -> list[Person]:
    team, everyone = team.strip(), Person.objects.filter(status=Person.Status.ACTIVE).exclude(pk=asker.pk)
    everyone = everyone.select_related("department").order_by("display_name", "pk")
    if department := Department.objects.filter(name=team).first():
        within = [each for each in Department.objects.select_related("parent") if department in each.lineage()]
        found = everyone.filter(department__in=within)
        is_theirs = asker.department == department or not found.exclude(pk__in=people_under(asker)).exists()
        if not (is_theirs or asker.skill_role_in_force == "admin"):
            raise SkillError(_("You can notify your own department, and those under you. Otherwise give the names."))
        people = list(found)
    elif re.fullmatch(MY_TEAM, team, re.IGNORECASE):
        people = list(everyone.filter(pk__in=people_under(asker)))
    else:
        people = _named(re.split(r"\s*[,，、]\s*", team), list(everyone))
    if not people:
        raise SkillError(_("I know nobody in “%(team)s”. Give a department, or the names.") % {"team": team})
    if len(people) > MOST_PEOPLE:
        raise SkillError(_("That is more than %(most)d people.") % {"most": MOST_PEOPLE})
    return people


def _named(names: list[str], everyone: list[Person]) -> list[Person]:
    if len(names) > MOST_NAMED:
        raise SkillError(_("That is more than %(most)d people.") % {"most": MOST_NAMED})
    people = []
    for name in filter(None, names):
        called = [each for each in everyone if name in (each.display_name, each.pk)]
        if len(called) != 1:
            message = _("“%(name)s” is not a department, nor the full name of exactly one colleague.")
            raise SkillError(message % {"name": name})
        people += called
    return list(dict.fromkeys(people))


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if match := NOTIFYING.fullmatch(text.strip()):
        return "notify_team", match.groupdict()
    return ("list_unconfirmed", {}) if LISTING.fullmatch(text.strip()) else None
