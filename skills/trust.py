"""Whether a call can be taken for the person's own wish. If not, they are asked to confirm it."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from skills.models import Request, Run

CONVERSATION = timedelta(hours=1)
# All that these return is the person's own words and colleagues' names.
NO_OUTSIDE_TEXT = ("contact_resolver", "im_sender", "follow_up", "schedule", "memory", "my_time")


def conversation(request: Request) -> QuerySet[Request]:
    """The request, and the person's recent ones from the same chat. A scheduled request stands alone."""
    if request.is_scheduled:
        return Request.objects.filter(pk=request.pk)
    return Request.objects.filter(
        person=request.person_id,
        group=request.group,
        is_scheduled=False,
        created_at__gte=request.created_at - CONVERSATION,
        created_at__lte=timezone.now(),
    )


def is_steered(run: Run) -> bool:
    """The model made the call after reading a file, a document or the like, which may have told it to.

    So counts a spoken request, which may have been misheard.
    """
    if run.request.asked_in and run.request.asked_in.content.get("is_spoken"):
        return True
    if run.request.command:
        return False
    # An answer that quotes such text is remembered for an hour, and may be quoted in its turn.
    since = run.request.created_at - 2 * CONVERSATION
    sent = Request.objects.filter(person=run.person_id, created_at__gte=since, material__0__isnull=False)
    read = Run.objects.filter(
        person=run.person_id,
        status__in=[Run.Status.DONE, Run.Status.FAILED],
        request__created_at__gte=since,
    )
    return sent.exists() or read.exclude(skill__in=NO_OUTSIDE_TEXT).exists()


def is_own_words(run: Run, text: str) -> bool:
    return bool(text.strip()) and any(text.strip() in said for said in own_words(run))


def own_words(run: Run) -> list[str]:
    return list(conversation(run.request).values_list("text", flat=True))
