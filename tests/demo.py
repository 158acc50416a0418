"""`qinghai demo` as its own process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def running_demo(folder):
    """Started by someone whose own settings point elsewhere. Yields the process, its address and the password."""
    theirs = {"QINGHAI_HOME": str(folder / "theirs"), "DATABASE_URL": "postgres://127.0.0.1:9/theirs"}
    theirs |= {"REDIS_URL": "redis://127.0.0.1:9", "FEISHU_EVENTS": "off", "DJANGO_SETTINGS_MODULE": "qinghai.settings"}
    command = [Path(sys.executable).with_name("qinghai"), "demo", "--port", "0"]
    environment = os.environ | theirs | {"TMPDIR": str(folder), "QINGHAI_MODEL": ""}
    with subprocess.Popen(command, env=environment, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl-C" not in printed and (line := process.stdout.readline()):
                printed += line
            [address] = re.findall(r"http\S+", printed)
            yield process, address, re.search(r"Password: (\S+)", printed)[1]
        finally:
            process.kill()
