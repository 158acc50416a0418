"""The child process that holds one long connection, and exits when it is lost. See listener.py.

It is run as a script and imports nothing from the project. It speaks JSON lines: settings and then answers on
standard input; "beat", "event" and "lost" reports on standard output.
"""

import asyncio
import gc
import itertools
import json
import logging
import os
import queue
import signal
import sys
import threading
import time
from typing import Any, NoReturn

BEAT_SECONDS = 0.25


class Parent:
    def __init__(self) -> None:
        self._reports = sys.stdout.buffer
        # Nothing that a library prints may get in among the reports.
        sys.stdout = sys.stderr
        self.settings = json.loads(sys.stdin.buffer.readline())
        self._answers: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._numbers = itertools.count()
        threading.Thread(target=self._read_answers, daemon=True).start()

    def report(self, **report: Any) -> None:
        try:
            self._reports.write(json.dumps(report).encode() + b"\n")
            self._reports.flush()
        except OSError:
            os._exit(0)

    def give_up(self, reason: str) -> NoReturn:
        self.report(lost=reason)
        os._exit(1)

    def _do_without_validation(self, payload: bytes) -> Any:
        """The SDK calls this with every event, and acknowledges with 500 if it raises."""
        number = next(self._numbers)
        deadline = time.monotonic() + self.settings["answer_within"]
        self.report(event=json.loads(payload), number=number)
        while True:
            answer = self._answers.get(timeout=max(0, deadline - time.monotonic()))
            # Any other answer is a late one, to an event that has already failed.
            if answer["number"] == number:
                break
        if "response" not in answer:
            raise RuntimeError("The event was not handled")
        return answer["response"]

    def _read_answers(self) -> None:
        try:
            for line in sys.stdin.buffer:
                self._answers.put(json.loads(line))
        finally:
            # However the parent ends, the system closes its end of the pipe.
            os._exit(0)


async def beat(client: Any, parent: Parent) -> None:
    """Runs on the SDK's own loop, so the beats stop if that loop does."""
    was_connected = False
    while True:
        connected = client._conn is not None
        if was_connected and not connected:
            parent.give_up("The connection was closed")
        was_connected = connected
        parent.report(beat=connected)
        await asyncio.sleep(BEAT_SECONDS)


def main() -> None:
    # Ctrl-C reaches the whole process group, and stopping is the parent's decision.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The SDK logs the socket's URL, which is a credential.
    logging.disable()
    parent = Parent()

    # Collecting while the SDK's thousands of classes are made would double the time to reconnect.
    gc.disable()
    from lark_oapi.ws import client as sdk

    gc.freeze()
    gc.enable()

    client = sdk.Client(
        parent.settings["app_id"],
        parent.settings["secret"],
        domain=parent.settings["base_url"],
        event_handler=parent,
        auto_reconnect=False,
    )
    parent.report(beat=False)
    beating = sdk.loop.create_task(beat(client, parent))
    try:
        client.start()
    except (sdk.ClientException, sdk.ServerException) as error:
        parent.give_up(f"Feishu refused the connection ({error})")
    except Exception as error:
        # The text of other errors can quote the socket's URL.
        parent.give_up(f"Could not connect to Feishu ({type(error).__name__})")
    finally:
        beating.cancel()


if __name__ == "__main__":
    main()
