"""The status in an answer (S1): keeping it, writing it to the source (S4), and withdrawing it."""

from datetime import datetime, timedelta
from itertools import takewhile

from django.utils import translation

from concerns.intents import redraw
from facts.log import storable_text
from facts.models import Fact, WorkStatus
from facts.scrubbing import BLANK_STATUS
from facts.statuses import gist, standing
from facts.trackers.writing import cancel_write, write_back
from outreach.answers.questions import TIME_TO_TAKE_BACK, has_taken_it
from outreach.answers.work_state import forget_answer
from outreach.delivery.unsaying import take_off_cards
from outreach.matter import Matter
from outreach.models import Answer
from outreach.wording.answers import conclusion

Meaning = Answer.Meaning


def draw_from(matter: Matter, answer: Answer) -> None:
    """The answer may bring an unsaved status in the model's words, or a note as it was typed."""
    status, answer.status = answer.status or WorkStatus(), None
    answer.note = storable_text(answer.note)
    if answer.meaning in Answer.FOR_THOSE_BELOW:
        return
    status.note, answer.note = answer.note, ""
    # A manager's date says only when to ask them again.
    if answer.person == answer.turn.person or (answer.question and has_taken_it(matter, answer.question)):
        status.expected_at = answer.until
    if not (status.words or status.expected_at):
        return
    if answer.meaning == Meaning.TELL:
        status.expected_at = _date_in_force(matter, answer)
        _take_as_a_correction(matter, answer)
    status.item, status.person, status.fact, status.said_at = matter.item, answer.person, answer.fact, matter.now
    matter.statuses.append(matter.plan.add(status))
    answer.status = status
    redraw(matter.plan, [each for each in matter.questions(to=matter.concern.holder) if each.is_standing][-1:])


def _date_in_force(matter: Matter, answer: Answer) -> datetime | None:
    """A note leaves the date that they gave as it was, so the newest status has to carry it."""
    theirs = [each.expected_at for each in standing(matter.statuses)[-1:] if each.person == answer.person]
    return next((each for each in theirs if each and each > matter.now), None)


def _take_as_a_correction(matter: Matter, answer: Answer) -> None:
    """Words that follow on the heels of their last replace them, unless a colleague has spoken in between."""
    in_a_row = takewhile(lambda each: each.person == answer.person, reversed(matter.clear_answers))
    last = next((each for each in in_a_row if each.words), None)
    if last and last.status and matter.now - last.recorded_at <= TIME_TO_TAKE_BACK:
        withhold(matter, last)


def summary(answer: Answer) -> str:
    """The `reply_summary` of its result."""
    with translation.override("en"):
        return ": ".join(filter(None, [conclusion(answer, answer.person), answer.words]))


def write_to_source(matter: Matter, answer: Answer) -> None:
    """A colleague who is only waited for speaks of their part, and not of the item."""
    if answer.turn.blocks or answer.meaning == Meaning.QUESTION:
        return
    status = answer.status if answer.status and not answer.status.is_withdrawn else None
    with translation.override(answer.person.language):
        said = gist(status, answer.person) if status else ""
    write_back(
        matter.item,
        answer.person,
        key=f"answer:{answer.pk}:{'words' if answer.words else ''}",
        done=answer.meaning == Meaning.DONE and answer.person == answer.turn.person,
        status=said,
        due=answer.until if answer.meaning == Meaning.DECIDE else None,
        # As long as a card gathers, so that what is taken back at once has reached neither.
        wait=timedelta(minutes=matter.policy.merge_window_minutes),
    )


def cancel_writes(answer: Answer) -> bool:
    """False if the source may have it already."""
    keys = answer.concern.item.writes.filter(key__startswith=f"answer:{answer.pk}:").values_list("key", flat=True)
    return False not in [cancel_write(key) for key in keys]


def withhold(matter: Matter, answer: Answer) -> bool:
    """The answer stands, and its date with it, but its words are shown to nobody. False if the source has them."""
    assert answer.status
    withdraw(matter, answer)
    if answer.status.expected_at:
        matter.plan.set(answer.status, is_withdrawn=False, **BLANK_STATUS)
    if is_in_time := cancel_writes(answer):
        matter.plan.call(write_to_source, matter, answer)
    return is_in_time


def withdraw(matter: Matter, answer: Answer) -> None:
    matter.plan.call(forget_answer, answer)
    if answer.status:
        matter.plan.call(_take_off_the_record, answer, bool(answer.words))
        matter.plan.set(answer.status, is_withdrawn=True)


def _take_off_the_record(answer: Answer, had_words: bool) -> None:
    assert answer.status
    for fact in answer.concern.item.facts.filter(
        fact_type=Fact.Type.OUTREACH_RESULT, recorded_at__gte=answer.recorded_at
    ):
        if fact.content["outreach_id"] == answer.question_id and fact.content["status"] == "replied":
            Fact.objects.filter(pk=fact.pk).update(content=fact.content | {"reply_summary": summary(answer)})
    take_off_cards(answer.status, had_words)
