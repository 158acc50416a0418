"""A fifth of the company has a task falling due at the same moment, while others press, type and raise alarms."""

import threading
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from django.core.management import CommandError
from django.utils import timezone

from sandbox.bench.figures import figure, ms, percentile
from sandbox.bench.live import PATIENCE, Live, running, setup, wait_for
from sandbox.bench.matters import late_tasks, round_the_clock_company
from sandbox.feishu import Message

A_MINUTE, A_SECOND = 1000, 50
AT_ONCE, PRESS_SECONDS = 1, 0.3
PRESS_EVERY, URGENT_EVERY = 0.6, 5
CALM_CALLS = 6


def burst(people: int) -> Iterator[str]:
    round_the_clock_company(people)
    owners, others = range(people - people // 5, people), iter(range(people - people // 5))
    late_tasks(owners)
    with running() as live:
        calm = _when_calm(live, others)
        due = timezone.now()
        live.end_the_grace()
        cards = partial(_cards, live, {f"ou_{owner}" for owner in owners})
        busy = _while_sending(live, others, cards, len(owners))
        if len({card.open_id for card in cards()}) != len(cards()):
            raise CommandError("Someone got their card twice.")
        counts = {name: len(times) for name, times in busy.items()}
        seconds = (cards()[-1].at - due).total_seconds()
        yield (
            f"{people} people, {setup()}; {len(cards())} of {len(owners)} cards in {seconds:.0f} s, "
            + "beside {press} presses, {emergency} emergencies and {reply} replies".format_map(counts)
        )
        yield from _rates(live, len(cards()) / seconds * 60)
        for name in ("emergency", "reply"):
            slowest = max(busy[name])
            measured = f"{ms(slowest)} (median {ms(median(busy[name]))})"
            yield figure(
                f"Slowest {name}",
                measured,
                f"median {ms(calm[name])} when calm",
                "at once: under 1 s",
                slowest < AT_ONCE,
            )
        p99 = percentile(busy["press"], 99)
        measured = f"{ms(p99)} (median {ms(median(busy['press']))})"
        yield figure(
            "Press answered, p99",
            measured,
            f"median {ms(calm['press'])} when calm",
            "under 300 ms",
            p99 < PRESS_SECONDS,
        )


def _when_calm(live: Live, others: Iterator[int]) -> dict[str, float]:
    owners = [next(others) for _ in range(CALM_CALLS)]
    actions: dict[str, Callable[[int], float]] = {
        "emergency": live.emergency,
        "reply": lambda _: live.reply(next(others)),
        "press": lambda owner: live.press(live.feishu.chat(f"ou_{owner}")[0]),
    }
    return {name: median(_after_a_pause(act, owner) for owner in owners) for name, act in actions.items()}


def _after_a_pause(act: Callable[[int], float], owner: int) -> float:
    time.sleep(0.2)
    return act(owner)


def _while_sending(
    live: Live, others: Iterator[int], cards: Callable[[], list[Message]], total: int
) -> dict[str, list[float]]:
    over, unpressed = threading.Event(), iter(range(total))

    def repeat(act: Callable[[], float], every: float, offset: float = 0) -> list[float]:
        time.sleep(offset)
        times = [act()]
        while not over.wait(max(0, every - times[-1])):
            times.append(act())
        return times

    def press() -> float:
        number = next(unpressed)
        return live.press(wait_for("a card to press", lambda: cards()[number : number + 1])[0])

    wait_for("the first card", cards)
    with ThreadPoolExecutor() as pool:
        jobs = {
            "press": pool.submit(repeat, press, PRESS_EVERY),
            "emergency": pool.submit(repeat, lambda: live.emergency(next(others)), URGENT_EVERY),
            "reply": pool.submit(repeat, lambda: live.reply(next(others)), URGENT_EVERY, URGENT_EVERY / 2),
        }
        # A slow machine still gets its figure, for the cards that it has sent by then.
        give_up_at = time.monotonic() + PATIENCE
        while len(cards()) < total and time.monotonic() < give_up_at:
            time.sleep(0.25)
        over.set()
    return {name: job.result() for name, job in jobs.items()}


def _cards(live: Live, owners: set[str]) -> list[Message]:
    return [message for message in live.feishu.messages if message.open_id in owners]


def _rates(live: Live, a_minute: float) -> Iterator[str]:
    yield figure("Cards a minute", f"{a_minute:.0f}", "Feishu's 1,000", "at least 900", a_minute >= 0.9 * A_MINUTE)
    times = [message.at.timestamp() for message in live.feishu.messages]
    minute, second = (max(bisect_left(times, at + span) - n for n, at in enumerate(times)) for span in (60, 1))
    refused = live.feishu.throttled
    yield figure(
        "Most messages",
        f"{minute} in any minute, {second} in any second, {refused} refused",
        "Feishu's 1,000 and 50",
        "never over",
        minute <= A_MINUTE and second <= A_SECOND and not refused,
    )
