"""Takes the manual's pictures from a demo of its own: `make pictures`. It needs Chromium and a Chinese font."""

import base64
import io
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

HERE = Path(__file__).parent
MOST_BYTES = 150_000
# Tall, so that no card has to scroll.
PHONE, DESK = {"width": 390, "height": 2400}, {"width": 1040, "height": 800}
# What belongs to the demo, and no company would see.
HIDDEN = """
.seats, .toast, .top nav a[href="/chat/"] { display: none !important; }
.suggested { outline: none !important; }
"""
# So that the pictures are the same each time, and show a working hour.
ON_A_TUESDAY_MORNING = """
import datetime, time_machine
from django.core.management import execute_from_command_line
time_machine.travel(datetime.datetime.fromisoformat("2026-11-17T10:00+08:00").timestamp()).start()
execute_from_command_line()
"""
CAPTIONS = [
    ("1 负责人说明原因", "The owner says why"),
    ("2 主管看到原因，作出决定", "The manager has the reason, and decides"),
    ("3 决定回到负责人", "The decision comes back"),
]
SIDE_BY_SIDE = """
<body style="margin: 0; font: 14px/1.5 system-ui, 'Noto Sans CJK SC', sans-serif; color: #5f6b7a">
<main style="display: inline-flex; gap: 20px; padding: 20px; background: #f5f7f8">{}</main>
"""
COLUMN = """
<div><b style="color: #0f766e; font-size: 16px">{}</b><br>{}
<img src="data:image/png;base64,{}" style="display: block; width: 338px; margin-top: 10px"></div>
"""


@contextmanager
def demo() -> Iterator[tuple[str, str]]:
    """Its address and password."""
    command = [sys.executable, "-c", ON_A_TUESDAY_MORNING, "demo", "--settings=sandbox.demo.settings", "--port=0"]
    with subprocess.Popen(command, env=os.environ | {"QINGHAI_MODEL": ""}, stdout=subprocess.PIPE, text=True) as run:
        try:
            printed = ""
            while "Ctrl-C" not in printed and (line := run.stdout.readline()):
                printed += line
            if not (found := re.search(r"(http\S+).*Password: (\S+)", printed, re.DOTALL)):
                sys.exit("The demo did not start.")
            yield found[1], found[2]
        finally:
            run.terminate()


def save(name: str, picture: bytes) -> None:
    path = HERE / f"{name}.png"
    Image.open(io.BytesIO(picture)).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        path, optimize=True
    )
    print(f"{path.name}: {path.stat().st_size // 1000} KB")
    if path.stat().st_size > MOST_BYTES:
        sys.exit(f"{path.name} is over {MOST_BYTES // 1000} KB.")


def go_to(page: Page, step: str) -> None:
    page.set_viewport_size(DESK)
    page.goto("/chat/")
    page.click(f"#step-{step} button")
    page.wait_for_selector(".feishu-card")
    page.set_viewport_size(PHONE)


def wait_for(page: Page, step: str) -> None:
    page.wait_for_selector(f"#step-{step}.done")


def answer(page: Page, step: str) -> None:
    page.click(".suggested")
    page.click("[data-is-filled] .suggested")
    wait_for(page, step)


def newest_card(page: Page) -> bytes:
    page.mouse.move(0, 0)
    return page.locator(".feishu-card").last.screenshot(style=HIDDEN, animations="disabled")


def console(page: Page, name: str, seat: str, path: str = "") -> None:
    page.set_viewport_size(DESK)
    page.goto("/chat/")
    page.click(f".seats [value={seat}]")
    page.wait_for_selector(".seats [aria-current]")
    if path:
        page.goto(path)
    save(name, page.screenshot(style=HIDDEN))


def take(page: Page) -> None:
    go_to(page, "reason")
    save("card", newest_card(page))
    answer(page, "reason")
    cards = [newest_card(page)]

    # Before the decision, while the launch is still in danger.
    console(page, "team", "manager")
    console(page, "project", "manager", "/team/projects/?name=星河 2.0")
    console(page, "history", "hr")
    console(page, "me", "employee")
    console(page, "health", "demo")
    go_to(page, "brief")
    wait_for(page, "brief")
    page.set_viewport_size(PHONE | {"width": 580})
    save("brief", newest_card(page))

    go_to(page, "decide")
    cards.append(newest_card(page))
    answer(page, "decide")
    go_to(page, "decision")
    wait_for(page, "decision")
    cards.append(newest_card(page))

    columns = [
        COLUMN.format(*words, base64.b64encode(card).decode()) for words, card in zip(CAPTIONS, cards, strict=True)
    ]
    page.goto("about:blank")
    page.set_viewport_size(DESK | {"width": 1200})
    page.set_content(SIDE_BY_SIDE.format("".join(columns)))
    save("exchange", page.locator("main").screenshot())


def main() -> None:
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with demo() as (address, password), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(base_url=address, device_scale_factor=1.5)
        page.goto("/login/")
        page.fill("[name=username]", "demo")
        page.fill("[name=password]", password)
        page.press("[name=password]", "Enter")
        page.wait_for_selector(".guide")
        take(page)


if __name__ == "__main__":
    main()
