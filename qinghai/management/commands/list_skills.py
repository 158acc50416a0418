import json
import shutil
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand
from django.utils.translation import gettext as _

from qinghai.database import prepare_database
from skills import library
from skills.catalog import registry
from skills.catalog.skill import Skill
from skills.machines import fleet
from skills.providers.mcp import listing


class Command(BaseCommand):
    help = "List every skill, whether some machine can run it, and the folders and MCP servers that fail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, as_json: bool, **options: Any) -> None:
        prepare_database()
        listing.refresh_all()
        index = library.everything()
        available = {skill.name for skill in fleet.runs_anywhere(index.skills) if not skill.fault}
        skills = [_record(skill, skill.name in available) for skill in sorted(index.skills, key=lambda each: each.name)]
        problems = [{"path": str(problem.path), "message": problem.message} for problem in index.problems]
        if as_json:
            self.stdout.write(json.dumps({"skills": skills, "problems": problems}, ensure_ascii=False, indent=2))
            return
        for skill in skills:
            self.stdout.write(f"{skill['name']:<24} {skill['description']}")
            if not skill["available"]:
                self.stdout.write(" " * 25 + _("Not available. %(reason)s") % skill)
        for problem in problems:
            self.stdout.write(self.style.ERROR(_("Problem in %(path)s: %(message)s") % problem))


def _record(skill: Skill, is_available: bool) -> dict[str, Any]:
    name = skill.own_name or skill.name
    record = {"name": name, "description": skill.description, "path": str(skill.file), "available": is_available}
    if not is_available:
        missing = registry.what_is_missing(skill, registry.this_system(), lambda program: bool(shutil.which(program)))
        record["reason"] = skill.fault or missing or _("No machine that is switched on can run it.")
    return record
