"""Each MCP server is one skill, and its tools are that skill's shortcuts. See docs/skills-admin.md."""

import hashlib
import json
from collections.abc import Callable
from functools import partial

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from skills.catalog.actions import Action
from skills.catalog.header import MAX_DESCRIPTION, plain_name
from skills.catalog.loader import Loaded
from skills.catalog.skill import BrokenSkill, Index, RoutingHints, Skill
from skills.hooks import Review
from skills.models import Run
from skills.models.machines import Machine
from skills.models.mcp import ToolList
from skills.providers.base import Work
from skills.providers.mcp import config, listing, tools
from skills.providers.mcp.config import Server
from skills.running.job import Outcome

ADVICE = "To see all that a shortcut takes, call read_reference with its name as the file."


def index(about_to_run: str) -> Index:
    servers, problems = config.read()
    lists = ToolList.objects.defer("tools", "instructions")
    known = lists.in_bulk([server.digest for server in servers.values()], field_name="digest")
    skills = []
    for name, server in servers.items():
        listed = known.get(server.digest) or ToolList()
        if listed.error:
            problems.append(config.problem(server.name, listed.error))
        skills.append(_skill(name, server, listed))
    return Index(skills, problems)


def is_at_hand(skill: Skill) -> bool:
    return ToolList.objects.filter(digest=_server(skill).digest).exists()


def load(skill: Skill) -> Loaded:
    server, listed = _server(skill), _listed(skill)
    actions = tools.actions_of(listed.tools)
    digest = hashlib.sha256(json.dumps([server.digest, listed.tools], sort_keys=True).encode()).hexdigest()
    return Loaded(skill, f"{ADVICE}\n\n{listed.instructions}".strip(), actions, [], digest)


def read_reference(skill: Skill, name: str) -> str:
    for tool in _listed(skill).tools:
        if plain_name(tool["name"]) == plain_name(name):
            return json.dumps(tool, ensure_ascii=False)
    raise BrokenSkill(ADVICE)


def machine_for(skill: Skill, asked: str) -> str:
    return Machine.server().name


def review(skill: Skill, run: Run) -> Review:
    """A tool's own word that it only reads counts for nothing."""
    return Review(needs_confirmation=load(skill).actions[run.shortcut].function not in _server(skill).safe_tools)


def prepare(skill: Skill, action: Action, run: Run) -> Work:
    return partial(_call, _server(skill), action.function, run)


def _call(server: Server, tool: str, run: Run, should_stop: Callable[[], bool]) -> Outcome:
    # Late, because the SDK takes a second to import.
    from skills.providers.mcp import client

    try:
        return tools.outcome_of(client.call(server, tool, run.args, should_stop))
    except client.Stopped:
        return Outcome("stopped", _("Stopped"))
    except (client.NotDone, client.CutShort) as error:
        listing.note_failure(server, str(error))
        is_in_doubt = isinstance(error, client.CutShort) and tool not in server.safe_tools
        return Outcome("unknown" if is_in_doubt else "failed", _not_working(server))


def _skill(name: str, server: Server, listed: ToolList) -> Skill:
    found = Truncator(f"{listed.title or server.name}: {listed.words}".strip(": ")).chars(tools.LONGEST_SUMMARY)
    return Skill(
        name=name,
        description=" ".join((server.description or found).split())[:MAX_DESCRIPTION],
        file=config.path(),
        origin="mcp",
        role=server.role,
        runs_in_server=True,
        seconds=round(server.timeout),
        hints=RoutingHints(task_type=listed.words, weak_markers=(server.name,)),
        own_name=server.name,
        fault=listed.error,
    )


def _server(skill: Skill) -> Server:
    if server := config.read()[0].get(skill.name):
        return server
    raise BrokenSkill(_("The skill has changed since you asked, so I have not run it. Please ask again."))


def _listed(skill: Skill) -> ToolList:
    server = _server(skill)
    if not is_at_hand(skill):
        listing.refresh([server])
    listed = ToolList.objects.get(digest=server.digest)
    if listed.error and not listed.tools:
        raise BrokenSkill(_not_working(server))
    return listed


def _not_working(server: Server) -> str:
    """The cause may show how the server is set up, so only admins read it."""
    return _("%(name)s did not answer as it should. An admin can see why on the skills page.") % {"name": server.name}
