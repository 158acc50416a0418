"""Journeys in a real Chromium, found on PATH. Without one they are skipped, except in CI."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.factories import PASSWORD

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture
def chromium(monkeypatch):
    if CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    # Playwright keeps an event loop on this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def browse(live_server, chromium):
    """Logs a user in, and returns their page. A script error or a request to another host fails the test."""
    faults = []

    def note_outside(request):
        if not request.url.startswith((live_server.url, "data:", "blob:")):
            faults.append(request.url)

    def log_in(user, width=1280):
        page = chromium.new_page(base_url=live_server.url, viewport={"width": width, "height": 900})
        page.on("pageerror", faults.append)
        page.on("request", note_outside)
        page.goto("/login/")
        page.fill("[name=username]", user.username)
        page.fill("[name=password]", PASSWORD)
        with page.expect_navigation():
            page.press("[name=password]", "Enter")
        return page

    yield log_in
    assert faults == []
