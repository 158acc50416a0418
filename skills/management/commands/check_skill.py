from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext as _

from skills.catalog import checking, loader
from skills.catalog.actions import Action


class Command(BaseCommand):
    help = "Say what is wrong with a skill, or with a folder of them. No code is run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a skill's folder or its skill.md")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        folder = (path.parent if path.name.lower() == "skill.md" and path.is_file() else path).absolute()
        if not folder.is_dir():
            raise CommandError(_("%(path)s is not a skill's folder.") % {"path": path})
        if faults := checking.check(folder):
            raise CommandError("\n".join([_("Mend these in %(path)s:") % {"path": path}, *map("- {}".format, faults)]))
        for skill in checking.skills_in(folder).skills:
            self.stdout.write(_("%(name)s is in order.") % {"name": skill.name})
            lines = [_usage(action) for action in loader.load(skill).actions.values()]
            for line in (lines or [_("It is only instructions, so it needs a model.")]) + checking.lacking_here(skill):
                self.stdout.write(f"  {line}")


def _usage(action: Action) -> str:
    words = [f"<{each.name}>" if each.is_required else f"[{each.name}=…]" for each in action.parameters]
    return " ".join([f"/{action.name}", *words])
