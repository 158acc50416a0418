import html
import re
import signal
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest
import requests

from concerns.models import Concern, Intent
from concerns.reasons import Reason
from connectors.feishu.markup import inert_markdown
from facts.models import Source
from sandbox.demo.drawing import markdown
from sandbox.demo.findings import gitlab_in_use
from sandbox.demo.history import play_history
from sandbox.demo.office import COMMAND, REQUESTS
from sandbox.demo.sales import add_sales_report
from sandbox.scenario import BEIJING
from sandbox.world import world_at
from tests.demo import running_demo
from tests.waiting import PATIENCE, eventually


@pytest.fixture
def demo(tmp_path):
    with running_demo(tmp_path) as started:
        yield started


def test_a_visitor_logs_in_becomes_an_employee_and_presses_a_card(demo, tmp_path):
    process, address, password = demo
    browser = requests.Session()

    def post(path, **fields):
        token = {"X-CSRFToken": browser.cookies["csrftoken"]}
        return browser.post(address + path, fields, headers=token, timeout=PATIENCE)

    def card_about(item_id):
        messages = browser.get(f"{address}chat/liu/news/", timeout=PATIENCE).json()["messages"]
        return next((message for message in messages if item_id in message["html"]), None)

    assert "/login/" in browser.get(f"{address}chat/liu/news/", timeout=PATIENCE).url
    assert "张伟" in post("login/", username="demo", password=password).text
    team = post("chat-guide/seat/", seat="manager").text
    assert "备份恢复演练" in team
    assert 'href="/chat/"' in team

    post("chat/liu/choose/")
    card = eventually(lambda: card_about("TASK-1"))
    done = html.unescape(re.search(r'data-control="([^"]+)"', card["html"])[1])
    assert post("chat/liu/press/", message=card["id"], control=done).json()["toast"]["type"] == "success"
    assert "✔" in card_about("TASK-1")["html"]
    assert post("chat/liu/press/", message=card["id"], control=done).status_code == 400

    def answer_to(text, *expected):
        post("chat/he/say/", text=text)

        def whole_answer():
            shown = "".join(each["html"] for each in browser.get(f"{address}chat/he/news/").json()["messages"])
            return all(each in shown for each in expected) and shown

        return eventually(whole_answer)

    answer_to(REQUESTS[0], "数据库连接超时", ".log <")
    chart = re.search(r'<img src="/(chat-files/[^"]+)"', answer_to(REQUESTS[1], ".xlsx <", 'class="picture"'))[1]
    assert browser.get(address + chart, timeout=PATIENCE).content.startswith(b"\x89PNG")

    answer_to(REQUESTS[2], "王芳", "市场部", "财务部")
    answer_to(COMMAND, "df -h", "确认")

    process.send_signal(signal.SIGTERM)
    assert process.wait(PATIENCE) == 0
    assert not [*tmp_path.glob("qinghai-demo-*"), *tmp_path.rglob("*.sqlite3")]


@pytest.fixture
def gitlab():
    with gitlab_in_use() as standin:
        yield standin


def test_the_history_holds_across_the_spring_festival_and_stays_quiet_afterwards(feishu, gitlab, model, caplog):
    now = datetime(2026, 2, 27, 3, 30, tzinfo=BEIJING)
    play_history(feishu, gitlab, now)

    assert "Skipped" not in caplog.text
    assert not model.requests
    # The first two belong to the present, and the audit has nothing to warn of.
    kinds = set(Intent.Kind) - {Intent.Kind.HEADS_UP, Intent.Kind.BRIEF, Intent.Kind.WARNING}
    assert set(Intent.objects.filter(status="sent").values_list("kind", flat=True)) == kinds
    assert set(Concern.objects.values_list("state", flat=True)) == {"closed", "stalled", "backlog", "quiet"}
    reasons = {Reason.UNREACHABLE, Reason.REPEATED_DELAY, Reason.NAMED_BLOCKER, Reason.HANDED_OVER, Reason.INCIDENT}
    assert reasons | {Reason.SILENCE} <= set(Intent.objects.values_list("reason", flat=True))
    found = Concern.objects.filter(intents__status="sent").exclude(item__origin=None, topic=Reason.OVERDUE)
    assert set(found.values_list("item__origin__kind", "topic")) >= {
        *(("gitlab", "overdue"), ("gitlab", "review_waiting"), ("gitlab", "pipeline_red"), ("task_list", "overdue")),
        *(("bitable", "overdue"), ("approval", "approval_waiting"), ("chat", "promise_due"), (None, "promise_due")),
    }
    assert all(source.working_since for source in Source.objects.all())
    assert Intent.objects.filter(seat="chen", recipient="li", status="sent").exists()

    sent = len(feishu.messages)
    with world_at(now, feishu) as world:
        world.run_until(now + timedelta(days=1))
    assert len(feishu.messages) == sent


def test_nothing_was_sold_in_the_future(world, tmp_path):
    add_sales_report(tmp_path)
    with closing(sqlite3.connect(tmp_path / "sales.sqlite3")) as database:
        assert database.execute("SELECT MAX(day) FROM orders").fetchone() == ("2026-03-16",)


def test_peoples_words_stay_text_on_the_chat_page():
    words = inert_markdown("<b>[a](javascript:b) **c**")
    assert markdown(f"**{words}** <i>[go](http://localhost/?a&b)") == (
        "<strong>&lt;b&gt;[a](javascript:b) **c**</strong> &lt;i&gt;"
        '<a href="http://localhost/?a&amp;b" target="_blank" rel="noreferrer">go</a>'
    )
