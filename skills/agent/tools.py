"""The model's four tools. Skills are reached through them, so their number never grows."""

from typing import Any

from skills import library
from skills.agent.prompt import listing
from skills.catalog import search
from skills.catalog.actions import Action
from skills.catalog.header import plain_name
from skills.catalog.skill import BrokenSkill, Skill
from skills.models import Run

Json = dict[str, Any]

RUN_SHORTCUT = "run_shortcut"
LONGEST_INSTRUCTIONS = 20_000
LONGEST_RESULT = 12_000
TEXT = {"type": "string"}


class WrongCall(Exception):
    """`advice` is added to what the model is told."""

    def __init__(self, message: str, **advice: Any) -> None:
        super().__init__(message)
        self.advice = advice


def _tool(name: str, description: str, required: Json, optional: Json | None = None) -> Json:
    parameters = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


TOOLS = [
    _tool("search_skills", "Find more skills by keywords.", {"query": TEXT}),
    _tool("load_skill", "Read a skill's instructions and shortcuts.", {"name": TEXT}),
    _tool("read_reference", "Read a file that a skill's instructions point to.", {"skill": TEXT, "file": TEXT}),
    _tool(
        RUN_SHORTCUT,
        "Run a skill's shortcut. Give machine only if the person named one.",
        {"shortcut": TEXT, "args": {"type": "object", "additionalProperties": True}},
        {"machine": TEXT},
    ),
]


def look_up(tool: str, arguments: Json, usable: list[Skill]) -> Json:
    """The answer of one of the tools that only read."""
    try:
        match tool, arguments:
            case "search_skills", {"query": str(query)}:
                return {"skills": listing(search.shortlist(query, usable))}
            case "load_skill", {"name": str(name)}:
                return _instructions(_named(name, usable))
            case "read_reference", {"skill": str(name), "file": str(file)}:
                skill = _named(name, usable)
                return {
                    "skill": skill.name,
                    "text": _clipped(library.read_reference(skill, file), LONGEST_INSTRUCTIONS),
                }
    except BrokenSkill as error:
        raise WrongCall(str(error)) from error
    raise misused(tool)


def misused(tool: str) -> WrongCall:
    for known in (each["function"] for each in TOOLS):
        if known["name"] == tool:
            expected = known["parameters"]
            example = {name: {} if name == "args" else "…" for name in expected["required"]}
            return WrongCall("Wrong arguments.", expectedArgs=expected["properties"], argsExample=example)
    return WrongCall(f"There is no tool {tool}. A skill's shortcuts are run with {RUN_SHORTCUT}.")


def _named(name: str, usable: list[Skill]) -> Skill:
    for skill in usable:
        if skill.name == plain_name(name):
            return skill
    raise WrongCall(f"This person has no skill {name}. Use search_skills.")


def _instructions(skill: Skill) -> Json:
    loaded = library.load(skill)
    shortcuts: Json = {name: {"does": each.summary, **signature(each)} for name, each in loaded.actions.items()}
    if len(str(shortcuts)) > LONGEST_INSTRUCTIONS:
        # A server may have hundreds. The answer to a wrong call gives the arguments.
        room = LONGEST_INSTRUCTIONS // len(shortcuts)
        shortcuts = {name: each.summary[: max(room - len(name), 0)] for name, each in loaded.actions.items()}
    return {
        "skill": skill.name,
        "instructions": _clipped(loaded.body, LONGEST_INSTRUCTIONS),
        "shortcuts": shortcuts,
        "references": loaded.references[:50],
    }


def signature(action: Action) -> Json:
    return {"expectedArgs": action.expected_args, "argsExample": action.example}


def result_of(run: Run) -> Json:
    if run.status != Run.Status.DONE:
        return {"ok": False, "error": _clipped(run.result, LONGEST_RESULT)}
    payload = run.data if len(str(run.data)) <= 2 * LONGEST_RESULT else _clipped(str(run.data), 2 * LONGEST_RESULT)
    return {"ok": True, "text": _clipped(run.result, LONGEST_RESULT), "payload": payload, "filesSent": run.file_names}


def _clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}\n[cut: {len(text) - longest} more characters]"
