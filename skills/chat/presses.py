"""The buttons of requests: confirming, choosing and stopping. Each is checked against its row when it is pressed."""

from string import digits

from django.utils.translation import gettext as _

from facts.models import Fact
from outreach.answers import Refused, presses
from outreach.models import Message
from skills import progress, receipts, requests
from skills.calls import confirmations, executing, runs
from skills.chat import passing_back
from skills.contacts import choices
from skills.models import Choice, Request, Run


def handle_press(fact: Fact) -> presses.Outcome:
    return presses.handle_press(fact, on_own_button=_act)


def _act(message: Message, fact: Fact) -> str | None:
    """The card is this person's own, and they are locked."""
    do = str(fact.content["value"].get("do"))
    if do == receipts.GOT_IT:
        return receipts.press(message)
    if do == passing_back.PASS_BACK:
        return passing_back.pass_back(message, fact)
    if do.rstrip(digits) not in (confirmations.CONFIRM, confirmations.CANCEL, progress.STOP, choices.PICK):
        return None
    if do in (confirmations.CONFIRM, confirmations.CANCEL) and (run := Run.objects.filter(card=message).first()):
        return _decide(run, do, fact)
    if do == progress.STOP and (request := Request.objects.filter(progress=message).first()):
        text = progress.stop([request])
        requests.tell(request, text)
        return text
    if choice := Choice.objects.filter(card=message).first():
        for place, candidate in enumerate(choice.candidates):
            if do == f"{choices.PICK}{place}":
                choices.choose(choice, place, fact)
                return _("Chosen: %(name)s") % {"name": candidate["label"]}
    raise Refused(_("This no longer needs an answer from you."))


def _decide(run: Run, do: str, fact: Fact) -> str:
    if run.status != Run.Status.PROPOSED:
        raise Refused(_("This has been settled: %(status)s") % {"status": run.get_status_display()})
    requests.save(run.request, fact=fact)
    if confirmations.has_lapsed(run):
        executing.expire(run)
        raise Refused(run.result)
    if do == confirmations.CANCEL:
        runs.abandon(
            run, Run.Status.CANCELLED, _("All right, I have not run %(shortcut)s.") % {"shortcut": run.in_words}
        )
        return run.result
    runs.confirm(run)
    return _("Confirmed. I will tell you how it goes.")
