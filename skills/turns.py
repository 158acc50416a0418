"""The next step of a request whose turn it is."""

import logging
from contextlib import suppress
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors import llm
from people.models import Policy
from people.speaking import as_for
from skills import library, requests
from skills.agent import loop
from skills.catalog import search
from skills.catalog.skill import BrokenSkill
from skills.commands import reading, steps
from skills.commands.help import help_for
from skills.models import Request, Run
from skills.requests import Overtaken

log = logging.getLogger(__name__)

LONGEST_REQUEST = 4000
# Feishu delivers for hours after an outage, by when the wish may have passed.
STALE = timedelta(minutes=10)


def advance(request: Request) -> None:
    with as_for(request.person), suppress(Overtaken):
        try:
            _advance(request)
        except BrokenSkill as error:
            requests.answer(request, _("That skill is broken: %(error)s") % {"error": error}, is_private=True)
        except (Overtaken, InterfaceError, OperationalError):
            raise
        except Exception:
            # Trying again would keep all that the person asks next waiting behind it.
            log.exception("Request %s failed", request.pk)
            request.refresh_from_db()
            loop.give_up(request, _("Something went wrong on my side, so I have stopped. It is in the server's log."))


def _advance(request: Request) -> None:
    last_run = request.runs.first()
    last_heard = max(request.fact.occurred_at, (last_run and last_run.ended_at) or request.fact.occurred_at)
    if request.person.has_left or request.status == Request.Status.PAUSED:
        # A list that has lapsed says so itself, which spares them a message.
        requests.answer(request, "")
    elif last_run and last_run.status in Run.UNFINISHED:
        with requests.stepping(request):
            request.due_at = None
    elif request.command and last_run and last_run.call_id == steps.THE_CALL:
        requests.answer(request, last_run.result or _("That is done."))
    elif timezone.now() - last_heard > STALE:
        loop.give_up(request, _("I was held up, and have not finished this. Please ask again if you still want it."))
    elif Policy.current().mode == Policy.Mode.PAUSED:
        loop.give_up(request, _("Qinghai was paused when you asked, so I have not done this."))
    elif request.command:
        steps.advance(request)
    elif request.transcript or request.material is not None:
        loop.advance(request)
    else:
        _begin(request)


def _begin(request: Request) -> None:
    text, person = request.text, request.person
    if len(text) > LONGEST_REQUEST:
        requests.answer(request, _("Please keep a request under %(limit)d characters.") % {"limit": LONGEST_REQUEST})
    elif slash := reading.SLASH.fullmatch(text or "/help"):
        steps.read_slash(request, slash["name"], slash["rest"])
    elif not (llm.is_configured() and person.skill_role_in_force) and (command := reading.understood(text, person)):
        steps.adopt(request, command)
    elif not (person.skill_role_in_force or _is_about_own_matters(request)):
        wanted = search.shortlist(text, library.everything().skills, size=1)
        steps.refuse(request, wanted[0].name if wanted else "")
    elif llm.is_configured():
        loop.advance(request)
    else:
        advice = _("No language model is set up, so I understand only commands and a few plain sentences.")
        requests.answer(request, f"{advice}\n{help_for(person, text)}", is_private=True)


def _is_about_own_matters(request: Request) -> bool:
    best = search.shortlist(request.text, library.everything().skills, size=1)
    return bool(best) and library.may_use(request.person, best[0])
