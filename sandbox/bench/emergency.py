"""From the API call that reports a critical incident to Feishu accepting its card."""

import json
import time
from collections.abc import Iterator
from random import Random
from statistics import median

import requests

from sandbox.bench.figures import figure, ms, percentile
from sandbox.bench.live import Live, running, setup
from sandbox.bench.matters import round_the_clock_company
from sandbox.feishu.api import TOKEN

CALLS, WARM_UP = 100, 6
MOST_TIMES = 4


def emergency(people: int) -> Iterator[str]:
    round_the_clock_company(people)
    calls, random = min(CALLS, people // 2 - WARM_UP), Random(0)
    ours, bare = [], []
    with running(DJANGO_SETTINGS_MODULE="sandbox.bare.settings") as live:
        credentials = {"app_id": live.feishu.app_id, "app_secret": live.feishu.app_secret}
        token = requests.post(live.feishu.base_url + TOKEN, json=credentials, timeout=10).json()["tenant_access_token"]
        for person in range(people - 1, 0, -2)[: WARM_UP + calls]:
            # Uneven pauses, so that neither falls into step with the broker's polling.
            time.sleep(random.uniform(0, 0.05))
            ours.append(live.emergency(person))
            time.sleep(random.uniform(0.1, 0.15))
            bare.append(_bare(live, person - 1, token))
        ours, bare = ours[WARM_UP:], bare[WARM_UP:]
        medians = f"medians {ms(median(ours))} and {ms(median(bare))}"
        yield f"{people} people, {setup()}; {calls} calls of each in turn, {medians}"
        times = percentile(ours, 95) / percentile(bare, 95)
        yield figure(
            "API call to accepted message, p95",
            f"{ms(percentile(ours, 95))}, {times:.1f} times",
            f"{ms(percentile(bare, 95))} for a bare view, one insert, one task and one POST",
            f"at most {MOST_TIMES} times",
            times <= MOST_TIMES,
        )


def _bare(live: Live, person: int, token: str) -> float:
    message = {"receive_id": f"ou_{person}", "msg_type": "text", "content": json.dumps({"text": "支付服务不可用"})}
    return live.until_message(person, lambda: live.call("POST", "/bare/send/", {"token": token, "message": message}))
