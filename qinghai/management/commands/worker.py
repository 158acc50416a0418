from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from redis import RedisError

from qinghai import server
from qinghai.celery import app
from skills.machines import naming
from skills.machines.presence import NameTaken
from skills.machines.worker import Worker
from skills.models.machines import validate_name
from stages.nudges import URGENT_QUEUE


class Command(BaseCommand):
    help = "Run one more of the server's workers, or with --machine, join this computer to run skills on."
    # They load every page of the console, which an office machine never serves.
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument("--machine", metavar="NAME", help="what people call this computer, such as B")
        kind.add_argument("--urgent", action="store_true", help="serve only emergencies and replies")

    def handle(self, *args: Any, machine: str | None, urgent: bool, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("A worker needs REDIS_URL, the same as the server's. On one computer, use qinghai run.")
        if machine is None:
            if urgent:
                app.select_queues([URGENT_QUEUE])
            call_command("run", "--only", "worker")
        else:
            _check(machine)
            server.leave(_serve(machine))


def _check(name: str) -> None:
    try:
        validate_name(name)
    except ValidationError:
        raise CommandError("A machine's name is up to 40 letters, digits, dots or hyphens, with no spaces.") from None
    if naming.key(name) in naming.THE_SERVER:
        raise CommandError(f"{name} means the server's own machine. Pick another name.")


def _serve(name: str) -> int:
    ready = f"Machine {name} has joined. If it is new, enable it in the console under Machines. Ctrl-C stops it."
    with server.until_told_to_stop():
        try:
            Worker(name).serve(lambda: print(ready, flush=True))
        except NameTaken as error:
            raise CommandError(str(error)) from None
        except (RedisError, ValueError) as error:
            raise CommandError(f"Cannot use the Redis at REDIS_URL: {error}") from None
        return 1
    return 0
