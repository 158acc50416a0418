"""`qinghai run` with nothing to do, beside a process that has only loaded the same libraries."""

import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any

import psutil

from sandbox.bench.figures import figure, mb
from sandbox.bench.live import running, setup
from sandbox.bench.open_work import fill_open_work
from sandbox.model import ScriptedModel

SETTLING_SECONDS, SECONDS = 3, 20
MOST_BYTES, MOST_OF_A_CORE = 500e6, 0.03
LIBRARIES = "import django, lark_oapi; django.setup(); print(flush=True); open(0).read()"


def rest(people: int) -> Iterator[str]:
    fill_open_work(people)
    with (
        subprocess.Popen([sys.executable, "-c", LIBRARIES], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bare,
        ScriptedModel(_say_it_plainly) as model,
        running(OPENAI_BASE_URL=model.base_url, OPENAI_API_KEY="scripted", QINGHAI_MODEL="scripted") as live,
    ):
        assert bare.stdout
        bare.stdout.readline()
        # So that all it takes to write and send a card has been loaded.
        live.emergency(people - 1)
        time.sleep(SETTLING_SECONDS)
        parents = [psutil.Process(server.process.pid) for server in live.servers]
        ours = [*parents, *(child for parent in parents for child in parent.children(recursive=True))]
        baseline = [psutil.Process(bare.pid)]
        before = _cpu(ours), _cpu(baseline)
        time.sleep(SECONDS)
        share, bare_share = (_cpu(ours) - before[0]) / SECONDS, (_cpu(baseline) - before[1]) / SECONDS
        memory = _memory(ours)
        yield f"{people} people, {setup()}; {len(ours)} processes, watched for {SECONDS} s"
        yield figure(
            "Memory",
            mb(memory),
            f"{mb(_memory(baseline))} for Django and Feishu's SDK",
            "under 500 MB",
            memory < MOST_BYTES,
        )
        yield figure("Processor", f"{share:.1%} of a core", f"{bare_share:.1%}", "under 3%", share < MOST_OF_A_CORE)


def _say_it_plainly(request: Any) -> dict[str, str]:
    return {"text": request.user.rpartition("\nSay: ")[2]}


def _cpu(processes: list[psutil.Process]) -> float:
    return sum(times.user + times.system for times in map(psutil.Process.cpu_times, processes))


def _memory(processes: list[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)
