"""A first-time visitor follows the demo's guide, pressing only what it marks."""

import pytest
from playwright.sync_api import expect

from sandbox.demo.guide import DECISION, REASON
from tests.demo import running_demo
from tests.waiting import PATIENCE

PHONE = {"width": 375, "height": 740}


@pytest.fixture
def visit(chromium, tmp_path):
    faults = []
    with running_demo(tmp_path) as (_process, address, password):
        page = chromium.new_page(base_url=address)
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", faults.append)

        def log_in():
            page.fill("[name=username]", "demo")
            page.fill("[name=password]", password)
            page.press("[name=password]", "Enter")
            page.wait_for_selector(".guide")

        yield page, log_in
    assert faults == []


def play(page, step, *shown, answers=False):
    page.click(f".steps .primary[value={step}]")
    if answers:
        page.click(".suggested")
        page.wait_for_selector("[data-is-filled]")
        assert not page.locator(f"#step-{step}.done").count()
        page.click(".suggested")
    page.wait_for_selector(f"#step-{step}.here.done")
    for words in shown:
        expect(page.locator(".messages > li").last).to_contain_text(words)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_story_the_seats_and_what_was_typed(visit):
    page, log_in = visit
    page.goto("/")
    log_in()
    expect(page.locator(".steps .done")).to_have_count(0)

    play(page, "danger", "星河 2.0 正式上线", "微信支付联调")
    play(page, "reason", REASON, answers=True)
    page.set_viewport_size(PHONE)
    play(page, "decide", REASON, DECISION, answers=True)
    play(page, "decision", "李雷", DECISION)
    play(page, "tracker", REASON, "据李雷")
    play(page, "brief", "今日简报", "老用户数据迁移", REASON)
    expect(page.locator(".steps .done")).to_have_count(6)

    page.set_viewport_size({"width": 1280, "height": 800})
    for seat, name, refused in [
        ("employee", "张伟", "/team/"),
        ("manager", "吴敏", "/health/"),
        ("hr", "徐丽", "/health/"),
    ]:
        page.click(f".seats [value={seat}]")
        expect(page.locator(".account")).to_contain_text(name)
        expect(page.locator("main")).to_contain_text("微信支付联调")
        assert page.goto(refused).status == 403

    page.goto("/chat/")
    page.click("[action$='/again/'] button")
    play(page, "reason", REASON, answers=True)

    page.route("**/say/", lambda route: route.abort(), times=1)
    page.fill(".reply input", "我有什么待办")
    page.click(".reply button")
    page.wait_for_selector(".toast.error")
    expect(page.locator(".reply input")).to_have_value("我有什么待办")

    page.context.clear_cookies(name="demo_sessionid")
    log_in()
    expect(page.locator(".reply input")).to_have_value("我有什么待办")
    page.click(".reply button")
    page.wait_for_selector(".said.mine")
    expect(page.locator(".reply input")).to_have_value("")
