"""What release 118c589 stored and sent goes on working. It was stopped at 12:40 on Thursday 19 March 2026."""

import json
import lzma
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from qinghai.intake import receive_feishu_event
from sandbox.world import world_at
from skills.models.office import DataSource
from tests.skills.chatting import CONFIRM, heard, tap
from tests.story import at, cards, sent

HERE = Path(__file__).parent
KEPT = HERE / "118c589"
UPGRADE = "19 12:42"


def unpacked(name):
    return lzma.decompress((KEPT / name).read_bytes()).decode()


def open_the_data_folder(home):
    with tarfile.open(KEPT / "home.tar.xz") as archive:
        for each in archive:
            (home / each.name).write_bytes(archive.extractfile(each).read())
    if connection.vendor == "postgresql":
        call_command("move_to_postgres")
        return
    connection.ensure_connection()
    with closing(sqlite3.connect(home / "qinghai.sqlite3")) as old:
        old.backup(connection.connection)
    ContentType.objects.clear_cache()
    call_command("migrate", verbosity=0)


def restore_the_backup(home):
    call_command("restore", KEPT / "backup.zip", "--resume")


@pytest.fixture(params=[open_the_data_folder, restore_the_backup])
def upgraded(request, transactional_db, feishu, settings, tmp_path):
    settings.QINGHAI_HOME, settings.QINGHAI_SKILL_PATHS = tmp_path, [HERE / "skills"]
    feishu.load(unpacked("chats.json.xz"))
    with world_at(at(UPGRADE), feishu) as world:
        request.param(tmp_path)
        yield world


def test_everything_is_whole_and_goes_on(upgraded, client):
    """One test, because each upgrade takes seconds."""
    the_api_answers_as_it_did(client)
    every_page_opens(client)
    old_cards_can_be_pressed(upgraded)
    the_ladders_and_the_schedule_go_on(upgraded)


def without_wording(row):
    """A reason's code is kept, and its sentence may be improved."""
    return row | {"decisions": [each | {"explanation": ""} for each in row.get("decisions", [])]}


def the_api_answers_as_it_did(client):
    """It may have gained fields."""
    before = json.loads(unpacked("api.json.xz"))
    for name, rows in before["lists"].items():
        now = client.get(f"/api/v1/{name}/", headers={"Authorization": f"Token {before['token']}"}).json()["results"]
        for row, old in zip(now, rows, strict=True):
            assert without_wording({field: row[field] for field in old}) == without_wording(old), name
    assert {row["item"]: row["state"] for row in before["lists"]["concerns"]} == {
        "stalled": "stalled",
        "quiet": "quiet",
        "waiting": "waiting",
        "in-doubt": "contacting",
        "at-the-gate": "contacting",
    }
    everything = [row for model in apps.get_models() for row in model._base_manager.values_list()]
    assert any("wang-gitlab" in row and "wang" in row for row in everything)
    assert DataSource.objects.get(name="销售库").password == "old-password"
    assert "old-password" not in str(everything)


def every_page_opens(client):
    client.force_login(User.objects.get(username="admin"), "django.contrib.auth.backends.ModelBackend")
    pages = ["/outreach/", "/outreach/1/", "/outreach/export/", "/team/", "/people/", "/me/", "/health/"]
    pages += [
        reverse(f"admin:{each._meta.app_label}_{each._meta.model_name}_changelist") for each in admin.site._registry
    ]
    assert {page: client.get(page, follow=True).status_code for page in pages} == dict.fromkeys(pages, 200)
    assert "处理失败的事实" in client.get("/health/").text


def press_done(world, person):
    """The button as Feishu holds it, on the newest card."""
    card = cards(world, person)[-1]
    [done] = [each for each in world.feishu.controls(card.content) if each["behaviors"][0]["value"]["do"] == "done"]
    response = receive_feishu_event(world.feishu.press_event(f"ou_{person}", card, done))
    world.feishu.apply_response(card, response)
    world.settle()
    assert card.at < at(UPGRADE)
    assert card.current_content != card.content
    return response["toast"]["content"]


def old_cards_can_be_pressed(world):
    assert press_done(world, "zhang") == "已记下：已完成"
    assert "支付网关迁移方案" in cards(world, "zhang")[0].current_text
    assert press_done(world, "zhao") == "已记下：一切正常"
    assert tap(world, "lead", CONFIRM) == "written: 差旅"


def the_ladders_and_the_schedule_go_on(world):
    world.run_until(at("19 16:59"))
    assert heard(world, "lead", lambda: world.run_until(at("19 17:00")))
    world.run_until(at("20 12:30"))

    assert sent(world, "in-doubt") == ["19 12:40 ask sun", "19 16:50 remind sun", "20 11:00 escalate boss"]
    assert sent(world, "at-the-gate") == ["19 12:48 ask head", "19 16:58 remind head", "20 11:00 escalate boss"]
    assert sent(world, "quiet", since=UPGRADE) == ["20 12:10 ask chen"]
    assert sent(world, "stalled", since=UPGRADE) == sent(world, "waiting", since=UPGRADE) == []
    assert len(cards(world, "zhao")) == 1
    assert sum("处理失败的事实" in card.text for card in cards(world, "chen")) == 1
