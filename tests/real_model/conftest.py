"""A real language model behind llama.cpp's server, on loopback."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from sandbox.loopback import HOST
from sandbox.servers import Server, free_port

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


class LlamaServer(Server):
    ready_line = "listening on"

    def __init__(self, program, weights, folder):
        port = free_port()
        self.base_url = f"http://{HOST}:{port}/v1"
        # One thread, because several that wait for each other crawl on a busy machine.
        limits = ["--ctx-size", "8192", "--predict", "160", "--parallel", "1", "--threads", "1", "--seed", "1"]
        super().__init__([program, "--model", weights, "--host", HOST, "--port", str(port), *limits], folder / "log")


@pytest.fixture(scope="session")
def llama(pytestconfig, tmp_path_factory):
    program = shutil.which(os.environ.get("TEST_LLAMA_SERVER") or "llama-server")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Put llama-server on PATH, or in TEST_LLAMA_SERVER")
    folder = pytestconfig.cache.mkdir("real-model")
    weights = folder / f"{SMALLEST.partition('/')[2]}.gguf"
    with FileLock(folder / "lock"):
        if not weights.exists():
            from tests.real_model.to_gguf import convert

            # At eight bits it writes faster.
            convert(SMALLEST, whole := folder / "f16.gguf")
            quantize = Path(program).with_name("llama-quantize")
            subprocess.run([quantize, whole, folder / "unfinished", "Q8_0", "1"], check=True, capture_output=True)
            (folder / "unfinished").rename(weights)
            whole.unlink()
    with LlamaServer(program, weights, tmp_path_factory.mktemp("llama")) as server:
        yield server
