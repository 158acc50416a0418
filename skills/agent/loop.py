"""One step of the loop: answer the model's next open call, or else ask the model."""

import json
import logging
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from connectors import llm
from facts.log import storable
from skills import library, requests
from skills.agent import closing, prompt, streaming, tools
from skills.agent.tools import Json, WrongCall
from skills.calls import checking, runs
from skills.catalog.actions import Action, WrongArguments
from skills.catalog.loader import Loaded
from skills.commands import reading
from skills.kit import SkillError
from skills.machines import fleet
from skills.material import gathering
from skills.models import Request, Run
from skills.requests import stepping

log = logging.getLogger(__name__)

MOST_TURNS = 12
MOST_CALLS = 30


def advance(request: Request) -> None:
    call = _open_call(request.transcript)
    roles = [message["role"] for message in request.transcript]
    if roles.count("tool") >= MOST_CALLS or (call is None and roles.count("assistant") >= MOST_TURNS):
        give_up(request, _("This is taking too many steps, so I have stopped. Please ask for one thing at a time."))
    elif call is None:
        _ask_model(request)
    else:
        try:
            _answer_call(request, call)
        except WrongCall as error:
            _correct(request, call, error)


def give_up(request: Request, why: str) -> None:
    requests.answer(request, runs.with_what_was_done(request, why))


def _open_call(transcript: list[Json]) -> Json | None:
    """Calls are answered in order. They are counted, because some servers give every call the same id."""
    calls = [call for message in transcript for call in message.get("tool_calls", ())]
    answered = sum(message["role"] == "tool" for message in transcript)
    return calls[answered] if answered < len(calls) else None


def _ask_model(request: Request) -> None:
    if request.material is None:
        material = gathering.gather(request)
        with stepping(request):
            request.material = material
        return
    try:
        read = gathering.for_the_model(request)
    except SkillError as error:
        give_up(request, str(error))
        return
    system = prompt.system_prompt(request, library.usable_by(request.person))
    asked = {"role": "user", "content": f"{read}\n\nTheir message:\n{request.text}" if read else request.text}
    messages = [*prompt.memory(request), asked, *request.transcript]
    check = partial(closing.require_fit, request, read=read)
    try:
        turn = storable(llm.converse("agent", system, messages, tools.TOOLS, check, streaming.for_request(request)))
    except llm.ModelError as error:
        log.warning("Request %s got no answer from the model: %s", request.pk, error)
        _do_without(request, error)
        return
    with stepping(request):
        request.transcript.append(turn)
        if "tool_calls" not in turn:
            requests.end_in_the_models_words(request, turn["content"])
        elif request.stream:
            # What it wrote on the way to a call stays as it is, and the answer follows the call.
            requests.close_stream(request, request.stream.text)


def _do_without(request: Request, error: llm.ModelError) -> None:
    if again := llm.worth_waiting_until(request.created_at):
        with stepping(request):
            request.due_at = again
    elif not request.runs.exists() and (command := reading.understood(request.text, request.person)):
        with stepping(request):
            request.command = command
    elif isinstance(error, llm.BadAnswer):
        give_up(request, _("The language model gave no answer that I can trust, so I have done nothing further."))
    else:
        give_up(request, _("The language model did not answer, so I cannot go on. The commands in /help still work."))


def _answer_call(request: Request, call: Json) -> None:
    tool, arguments = call["function"]["name"], _object(call["function"]["arguments"])
    if arguments is None:
        raise tools.misused(tool)
    if tool != tools.RUN_SHORTCUT:
        usable = library.usable_by(request.person)
        answer = tools.look_up(tool, arguments, usable)
        with stepping(request):
            if any(skill.name == answer.get("skill") and not skill.is_shareable for skill in usable):
                requests.keep_private(request)
            _note_skill(request, answer.get("skill"))
            _reply(request, call, answer)
        return
    call_id = str(len(request.transcript))
    if (run := request.runs.filter(call_id=call_id).first()) is None:
        _run_shortcut(request, call, arguments, call_id)
    elif run.status == Run.Status.REFUSED:
        give_up(request, run.result)
    else:
        with stepping(request):
            _reply(request, call, tools.result_of(run))


def _run_shortcut(request: Request, call: Json, arguments: Json, call_id: str) -> None:
    shortcut, machine = arguments.get("shortcut"), arguments.get("machine") or ""
    if not (isinstance(shortcut, str) and isinstance(machine, str)):
        raise tools.misused(tools.RUN_SHORTCUT)
    loaded, action = _find(request, shortcut)
    machine = machine or fleet.named_in(request.text, loaded.skill)
    try:
        run = checking.prepare(request, loaded, action, _object(arguments.get("args") or {}), machine, call_id)
    except WrongArguments as error:
        raise WrongCall(str(error), **tools.signature(action)) from error
    last = request.runs.first()
    with stepping(request):
        request.wrong_in_turn = 0
        _note_skill(request, loaded.skill.name)
        if last and last.status == Run.Status.DONE and _call_of(last) == _call_of(run):
            _reply(request, call, tools.result_of(last) | {"note": "This has just been done, and was not repeated."})
        else:
            runs.submit(run, action, loaded.skill.is_shareable)


def _call_of(run: Run) -> tuple[Any, ...]:
    return run.skill, run.shortcut, run.args, run.machine


def _find(request: Request, shortcut: str) -> tuple[Loaded, Action]:
    """Skills may share a shortcut's name, and then the one loaded last is meant."""
    order = {name: -place for place, name in enumerate(request.loaded_skills, 1)}
    skills = sorted(library.everything().skills, key=lambda skill: order.get(skill.name, 0))
    if found := next(library.offering(shortcut, skills), None):
        return found
    known = [skill for skill in library.usable_by(request.person) if skill.name in order]
    raise WrongCall(f"There is no shortcut {shortcut}. load_skill lists a skill's.", loaded=prompt.listing(known))


def _object(given: Any) -> Json | None:
    """Models often give an object as a string of JSON."""
    try:
        value = json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _note_skill(request: Request, name: str | None) -> None:
    if name:
        request.loaded_skills = [*(each for each in request.loaded_skills if each != name), name]


def _correct(request: Request, call: Json, error: WrongCall) -> None:
    """A wrong call gets one retry. Its neighbours in the same turn were written before it could be corrected."""
    turn = sum(message["role"] == "assistant" for message in request.transcript)
    if request.wrong_in_turn not in (0, turn):
        give_up(request, _("I could not work out how to do that. Please put it another way, or see /help."))
        return
    with stepping(request):
        request.wrong_in_turn = turn
        _reply(request, call, {"ok": False, "error": str(error), **error.advice})


def _reply(request: Request, call: Json, answer: Json) -> None:
    content = storable(json.dumps(answer, ensure_ascii=False, default=str))
    request.transcript.append({"role": "tool", "tool_call_id": call["id"], "content": content})
