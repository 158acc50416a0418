"""What people have answered, as others read it: conclusions, statuses and notes, and never a typed reply (L6)."""

from collections.abc import Iterable
from itertools import dropwhile, takewhile

from django.utils.translation import gettext as _

from concerns.models import Intent
from facts.statuses import standing, status_lines
from facts.trackers.writing import can_write_back
from outreach.matter import Matter
from outreach.models import Answer
from people.models import Person
from people.times import when

Meaning = Answer.Meaning

MOST_IN_A_ROW = 3


def conclusion(answer: Answer, reader: Person) -> str:
    told = {"when": answer.until and when(answer.until, reader), "name": answer.colleague}
    if answer.meaning == Meaning.LATER and answer.until:
        return _("expected by %(when)s") % told
    if answer.meaning == Meaning.WAITING and answer.until:
        return _("waiting for someone outside, until %(when)s") % told
    if answer.meaning == Meaning.DECIDE and answer.until:
        return _("wanted by %(when)s") % told
    if answer.meaning == Meaning.BLOCKED and answer.colleague:
        return _("waiting for %(name)s") % told
    if answer.meaning == Meaning.HAND_TO:
        return _("handed to %(name)s") % told
    return str(answer.get_meaning_display())


def news_of(matter: Matter, intent: Intent) -> list[str]:
    """S2: the newest status, the decision in force, and what a manager has just asked or added. Oldest first."""
    if intent.kind == Intent.Kind.SENSITIVE:
        return []
    reader, statuses = intent.recipient, standing(matter.statuses)
    news = list(zip((each.said_at for each in statuses), status_lines(statuses, reader), strict=True))
    news += [(each.recorded_at, _from_a_manager(each, reader)) for each in _from_managers(matter)]
    return [line for _at, line in sorted(news, key=lambda each: each[0])]


def _from_managers(matter: Matter) -> list[Answer]:
    """A manager may say one thing in several goes, such as what is to be done and then by when. All of it counts."""
    answers = matter.clear_answers
    decisions = dropwhile(lambda each: each.meaning != Meaning.DECIDE, reversed(answers))
    in_force = list(takewhile(lambda each: each.meaning == Meaning.DECIDE, decisions))[:MOST_IN_A_ROW]
    # A question stays for as long as its answer is the last word.
    before_the_last = takewhile(lambda each: each.meaning == Meaning.QUESTION, reversed(answers[:-1]))
    lately = [*matter.open_questions[-MOST_IN_A_ROW:], *list(before_the_last)[: MOST_IN_A_ROW - 1]]
    lately += [each for each in answers[-2:] if each.note and each.meaning != Meaning.DECIDE]
    return [each for each in answers if each in (*in_force, *lately)]


def _from_a_manager(answer: Answer, reader: Person) -> str:
    what = _("; ").join(filter(None, [answer.note, conclusion(answer, reader) if answer.until else ""]))
    forms: dict[str, str] = {
        Meaning.DECIDE: _("%(name)s decided, %(when)s: %(what)s"),
        Meaning.QUESTION: _("%(name)s asked, %(when)s: %(what)s"),
    }
    form = forms.get(answer.meaning) or _("%(name)s added, %(when)s: %(what)s")
    return form % {"name": answer.person, "when": when(answer.recorded_at, reader), "what": what}


def who_will_read(matter: Matter, question: Intent, meaning: str) -> str:
    """S1: said beside the note field, and with every status that is drawn from a reply."""
    speaker, turn = question.recipient, matter.turn_of(question)
    nearest = [turn.person, turn.blocks, *matter.askers, matter.company.manager_of(turn.person)]
    named = names(each for each in nearest if each and each != speaker)
    readers = _("%(names)s, managers, HR and colleagues who ask or are asked about this will read it.") % {
        "names": named
    }
    if not named:
        readers = _("Managers, HR and colleagues who ask or are asked about this will read it.")
    if turn.blocks or meaning in Answer.FOR_THOSE_BELOW or not can_write_back(matter.item):
        return readers
    is_sure = speaker == turn.person
    more = (
        _("%(readers)s It is also written to the tracker.")
        if is_sure
        else _("%(readers)s It may also be written to the tracker.")
    )
    return more % {"readers": readers}


def names(people: Iterable[Person]) -> str:
    # Translators: it stands between names.
    return _(", ").join(map(str, dict.fromkeys(people)))
