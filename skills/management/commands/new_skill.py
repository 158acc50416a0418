from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext as _

from skills.catalog import registry
from skills.catalog.header import checked_name
from skills.catalog.skill import BrokenSkill
from skills.catalog.starter import write_starter


class Command(BaseCommand):
    help = "Write a working skill to start from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--into", type=Path, help="where to put its folder; by default QINGHAI_HOME/skills")

    def handle(self, *args: Any, name: str, into: Path | None, **options: Any) -> None:
        try:
            name = checked_name(name)
            if taken := [skill for skill in registry.index().skills if skill.name == name]:
                raise CommandError(
                    _("The name %(name)s is already taken by %(path)s.") % {"name": name, "path": taken[0].file}
                )
            folder = (into or registry.own_folder()) / name
            write_starter(name, folder)
        except (BrokenSkill, OSError) as error:
            raise CommandError(str(error)) from None
        self.stdout.write(_("Wrote %(folder)s. Edit its two files, then run:") % {"folder": folder})
        self.stdout.write(f'  qinghai check_skill "{folder}"')
