"""Taking the words out of rows. The rows stay, with their keys, so that history reads on and a repeat is known."""

from django.db.models import QuerySet

from facts.models import Fact, InboxEntry
from outreach.models import Answer, Attachment, Message, Section
from skills.models import Request, Run

# It reads the same in every language.
REMOVED = "[…]"
BLANK_MESSAGE = {"open_id": "", "chat_id": "", "parent_id": "", "mentions": {}, "text": REMOVED}


def scrub_typed(facts: QuerySet[Fact]) -> None:
    InboxEntry.objects.filter(fact__in=facts).delete()
    facts.update(content=BLANK_MESSAGE)


def scrub_events(facts: QuerySet[Fact]) -> None:
    InboxEntry.objects.filter(fact__in=facts).delete()
    facts.update(content={})


def scrub_results(facts: QuerySet[Fact]) -> None:
    for pk, content in list(facts.values_list("pk", "content")):
        words = {name: REMOVED for name in ("message_sent", "reply_summary") if content.get(name)}
        Fact.objects.filter(pk=pk).update(content=content | words | {"is_scrubbed": True})


def scrub_answers(answers: QuerySet[Answer]) -> None:
    answers.update(phrase="")


def scrub_sections(sections: QuerySet[Section]) -> None:
    """The title stays, as it is the work item's."""
    sections.update(details="", wording=REMOVED, notice="")


def scrub_messages(messages: QuerySet[Message]) -> None:
    scrub_sections(Section.objects.filter(message__in=messages))
    Attachment.objects.filter(message__in=messages).delete()
    # An admin could otherwise have one of these sent again, with nothing in it.
    unsettled = messages.filter(lane=Message.Lane.REPLY, status__in=[Message.Status.FAILED, Message.Status.UNKNOWN])
    unsettled.update(status=Message.Status.WITHDRAWN, in_doubt_since=None)
    messages.exclude(preface="").update(preface=REMOVED)
    messages.update(text=REMOVED, card=None, redrawn_card=None, redraw_at=None, buttons=[], error="")


def scrub_requests(requests: QuerySet[Request]) -> None:
    runs = Run.objects.filter(request__in=requests)
    runs.update(args={}, details="", result=REMOVED, data={}, file_names=[])
    requests.update(text=REMOVED, mentions={}, command=None, transcript=[], answer="")
