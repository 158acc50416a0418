import os
import shutil
import socket
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.test import override_settings

from qinghai import celery_app, server
from qinghai.database import prepare_database
from sandbox.demo import launch
from sandbox.demo.chats import chats
from sandbox.demo.findings import gitlab_in_use
from sandbox.demo.history import play_history
from sandbox.demo.office import furnish
from sandbox.demo.seats import USERNAME, make_users
from sandbox.world import world_at

DEMO_SETTINGS = "sandbox.demo.settings"


class Command(BaseCommand):
    help = "Run the whole product with a made-up company and a stand-in for Feishu. Your own data is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes any free port")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        if settings.SETTINGS_MODULE != DEMO_SETTINGS:
            # Settings are read once in a process, so a data folder of its own takes a fresh start.
            command = [sys.executable, "-m", "django", "demo", f"--settings={DEMO_SETTINGS}", f"--port={port}"]
            os.execv(sys.executable, command)
        status = 0
        try:
            with server.until_told_to_stop():
                status = _run(server.listen_on("127.0.0.1", port))
        finally:
            shutil.rmtree(settings.QINGHAI_HOME, ignore_errors=True)
        server.leave(status)


def _run(listening: socket.socket) -> int:
    print("Playing three weeks of a made-up company through the pipeline…", flush=True)
    prepare_database()
    with chats.standin as standin, gitlab_in_use() as gitlab, TemporaryDirectory(prefix="qinghai-demo-") as folder:
        play_history(standin, gitlab, chats.opened_at)
        with override_settings(QINGHAI_MODEL=""), world_at(chats.opened_at, standin) as world:
            launch.begin(world)
        furnish(Path(folder))
        # The past left a nudge for each of its facts, all dealt with by now.
        celery_app.control.purge()
        password = make_users()

        def announce() -> None:
            standin.wait_until_connected()
            print(f"\nOpen {server.address_of(listening)}\nUsername: {USERNAME}\nPassword: {password}\n")
            print("Ctrl-C stops the demo and deletes its data.", flush=True)

        credentials = {"FEISHU_APP_ID": standin.app_id, "FEISHU_APP_SECRET": standin.app_secret}
        with override_settings(FEISHU_BASE_URL=standin.base_url, **credentials):
            return server.serve(("web", "worker", "scheduler", "listener"), listening, announce)
