from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from filelock import FileLock, Timeout

from operations.checkup import admins, has_feishu
from people.identity import bootstrap_boss
from qinghai import server
from qinghai.database import prepare_database

ANOTHER = (
    "Warning: another `qinghai run` is using {}. Nothing is sent twice, but they share its work and Feishu's events. "
    "Stop one, unless that is meant."
)


class Command(BaseCommand):
    help = "Migrate, then run web, worker, scheduler and the listeners until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes any free port")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on, by default 127.0.0.1")
        parser.add_argument(
            "--only", action="append", choices=server.PARTS, help="run just this part; repeatable; needs REDIS_URL"
        )

    def handle(self, *args: Any, host: str, port: int, only: list[str] | None, **options: Any) -> None:
        names, status = _chosen(only), 0
        listening = server.listen_on(host, port) if "web" in names else None
        with server.until_told_to_stop():
            prepare_database()
            bootstrap_boss()
            where = f" at {server.address_of(listening)}" if listening else ""
            lines = [f"Qinghai is running{where} ({', '.join(names)}). Ctrl-C stops it.", *_advice(names)]
            alone = FileLock(settings.QINGHAI_HOME / "run.lock")
            if not (only or _takes(alone)):
                lines.append(ANOTHER.format(settings.QINGHAI_HOME))
            status = server.serve(names, listening, lambda: print(*lines, sep="\n", flush=True))
        server.leave(status)


def _chosen(only: list[str] | None) -> list[str]:
    if settings.FEISHU_EVENTS == "webhook" and not (settings.FEISHU_ENCRYPT_KEY and settings.FEISHU_VERIFICATION_TOKEN):
        raise CommandError("FEISHU_EVENTS=webhook needs both FEISHU_ENCRYPT_KEY and FEISHU_VERIFICATION_TOKEN.")
    if settings.FEISHU_EVENTS not in ("websocket", "webhook", "off"):
        raise CommandError(f"FEISHU_EVENTS={settings.FEISHU_EVENTS} is unknown. Use websocket, webhook or off.")
    if only and not settings.REDIS_URL:
        raise CommandError("--only needs REDIS_URL: without Redis, separate processes cannot hand work to each other.")
    lacking = {}
    if not (has_feishu() and settings.FEISHU_EVENTS == "websocket"):
        lacking["listener"] = "The listener needs FEISHU_APP_ID, FEISHU_APP_SECRET and FEISHU_EVENTS=websocket."
    if not settings.TELEGRAM_BOT_TOKEN:
        lacking["telegram"] = "The telegram part needs TELEGRAM_BOT_TOKEN."
    wanted = [name for name in server.PARTS if name in (only or server.PARTS)]
    if names := [name for name in wanted if name not in lacking]:
        return names
    raise CommandError(lacking[wanted[0]])


def _takes(lock: FileLock) -> bool:
    """It is held until the process ends, however that happens."""
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def _advice(names: list[str]) -> list[str]:
    lines = []
    if not has_feishu():
        lines.append("Feishu is not set up, so nothing is sent or received. Set FEISHU_APP_ID and FEISHU_APP_SECRET.")
    elif settings.FEISHU_EVENTS == "off":
        lines.append("FEISHU_EVENTS is off, so replies and button presses do not arrive.")
    if "web" in names and not admins().exists():
        lines.append("There is no admin yet. Make one with: qinghai createsuperuser")
    return lines
