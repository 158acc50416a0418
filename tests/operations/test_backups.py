"""Backup, restore and the move to PostgreSQL, by their commands."""

import json
import os
import shutil
import stat
import threading
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, Value
from django.utils import timezone

from connectors.models import ModelCall
from facts.models import Fact
from operations.backups import restoring, tables
from outreach import chat
from outreach.models import Message
from people.models import Department, Person, Policy
from sandbox.servers import Install
from skills.models import Request, Run
from skills.schedules import keeping
from stages.heartbeats import beat
from stages.models import Heartbeat
from tests.story import asked, at, cards, concern, overdue

pytestmark = pytest.mark.django_db(transaction=True)
MOMENT = datetime(2026, 3, 16, 1, 2, 3, 456789, UTC)


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.QINGHAI_HOME = tmp_path / "home"
    settings.QINGHAI_HOME.mkdir()
    return settings.QINGHAI_HOME


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def company(world):
    """With the values that a careless copy would spoil. Returns the id of a row that was made and deleted."""
    asked(world)
    world.say("zhang", '明天 😀 "交"\n\\u0000')
    fact = Fact.objects.filter(fact_type="message").get()
    chat.send_file(fact, "bytes.bin", bytes(range(256)))
    Fact.objects.create(fact_type="event", source="x", content=Value(None, JSONField()), occurred_at=MOMENT)
    ModelCall.objects.create(duration=timedelta(days=1, microseconds=7), outcome="ok", called_at=MOMENT)
    Person.objects.get(pk="zhang").collaborators.add("wang")
    deleted = Department.objects.create(name="gone").pk
    Department.objects.filter(pk=deleted).delete()
    return deleted


def everything():
    """But for heartbeats, which say that a process is running."""
    models = [
        each for each in apps.get_models(include_auto_created=True) if not each._meta.proxy and each is not Heartbeat
    ]
    return {each._meta.label: list(each._base_manager.order_by("pk").values()) for each in models}


def rewritten(file, change):
    """A sound zip whose parts are as `change` leaves them."""
    with ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["manifest.json"] = json.loads(parts["manifest.json"])
    change(parts, parts["manifest.json"])
    parts["manifest.json"] = json.dumps(parts["manifest.json"])
    with ZipFile(other := file.with_name("other.zip"), "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return other


def test_a_restore_brings_back_every_row_the_key_and_the_skills(company, world, file, home, settings):
    script = home / "skills" / "周报" / "run.sh"
    script.parent.mkdir(parents=True)
    script.write_text("echo")
    script.chmod(0o755)
    before = everything()
    call_command("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with pytest.raises(CommandError, match="exists"):
        call_command("backup", file)
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", file)

    call_command("flush", interactive=False)
    shutil.rmtree(home / "skills")
    call_command("restore", file, "--resume")

    assert everything() == before
    assert (home / "secret_key").read_text() == settings.SECRET_KEY
    assert os.access(script, os.X_OK)
    assert Department.objects.create(name="new").pk > company
    world.press("zhang", "T1", "done")
    assert not concern().is_open


def test_a_bad_backup_changes_nothing(world, file, home):
    call_command("backup", file)
    Department.objects.create(name="later")
    before, whole, people = everything(), file.read_bytes(), "tables/people.jsonl"
    middle = whole.index(people.encode()) + 100

    def without_people(parts, manifest):
        parts[people], manifest["tables"]["people"]["rows"] = b"", 0

    for change, cause in [
        (lambda parts, manifest: parts.pop("secret_key"), "secret_key is spoilt or missing"),
        (lambda parts, manifest: manifest["migrations"].append(["people", "9999_future"]), "newer Qinghai"),
        (lambda parts, manifest: parts.update({people: parts[people][:-9]}), "table people cannot be loaded"),
        (without_people, "does not fit together"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("restore", rewritten(file, change), "--replace")
    for spoilt in (b"", whole[: len(whole) // 2], whole[:middle] + bytes(20) + whole[middle + 20 :]):
        file.write_bytes(spoilt)
        with pytest.raises(CommandError, match="damaged"):
            call_command("restore", file, "--replace")
    assert everything() == before
    assert not (home / "secret_key").exists()


def test_a_backup_shows_one_moment_and_holds_up_no_writer(file, monkeypatch):
    def write():
        Person.objects.create(display_name="late")
        connections.close_all()

    def dump_after_a_write(table, alias, dump=tables.dump):
        if table._meta.db_table == "people":
            writer = threading.Thread(target=write)
            writer.start()
            writer.join()
        return dump(table, alias)

    monkeypatch.setattr(tables, "dump", dump_after_a_write)
    call_command("backup", file)
    assert Person.objects.count() == 1
    with ZipFile(file) as archive:
        assert archive.read("tables/people.jsonl") == b""


def test_what_was_about_to_happen_at_the_backup_does_not_happen_twice(world, file):
    world.say("zhang", "你好")
    world.feishu.down()
    overdue(world)
    world.run_until(at("16 12:11"))
    request = Request.objects.create(person_id="zhang", fact=Fact.objects.first(), status="paused")
    Run.objects.create(request=request, person_id="zhang", skill="reboot", status="proposed")
    keeping.create(request.person, *keeping.plan(request.person, "今天 13 点 /todo", timezone.now()))
    call_command("backup", file)
    Run.objects.all().delete()
    world.feishu.up()
    # Feishu forgets a message's key after an hour.
    world.run_until(at("16 14:00"))
    sent = len(cards(world, "zhang"))

    call_command("restore", file, "--replace")
    assert Policy.current().mode == "paused"
    assert (Run.objects.get().status, Request.objects.get(pk=request.pk).status) == ("unknown", "ended")
    world.policy(mode="live")
    world.run_until(at("16 15:00"))
    assert len(cards(world, "zhang")) == sent
    assert Message.objects.get(lane="ordinary").status == "sent"


def test_a_backup_of_an_empty_install_warns_and_is_not_restored_under_a_running_server(file, monkeypatch, capsys):
    call_command("backup", file)
    assert "has no people" in capsys.readouterr().err
    beat("scheduler")
    monkeypatch.setattr(restoring.time, "sleep", lambda seconds: beat("scan"))
    with pytest.raises(CommandError, match="Stop every part"):
        call_command("restore", file)


def test_an_older_versions_backup_is_migrated(file):
    Person.objects.create(display_name="张三")
    call_command("backup", file)

    def before_sessions(parts, manifest):
        manifest["migrations"].remove(["sessions", "0001_initial"])
        del manifest["tables"]["django_session"]

    call_command("restore", rewritten(file, before_sessions), "--replace")
    assert everything()["sessions.Session"] == []
    assert Person.objects.get().display_name == "张三"
    assert MigrationRecorder(connection).migration_qs.get(app="sessions").applied > timezone.now() - timedelta(
        minutes=5
    )


@pytest.mark.postgres
@pytest.mark.skipif(not os.environ.get("TEST_DATABASE_URL"), reason="TEST_DATABASE_URL is not set")
def test_everything_survives_the_way_to_sqlite_and_the_move_back(company, world, file, home):
    before = everything()
    call_command("backup", file)
    Install(home, world.feishu).command("restore", str(file), "--resume")
    with pytest.raises(CommandError, match="--replace"):
        call_command("move_to_postgres")

    call_command("flush", interactive=False)
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE people_department ALTER id RESTART")
    call_command("move_to_postgres")

    assert everything() == before
    assert Department.objects.create(name="new").pk > company
    assert not (home / "qinghai.sqlite3").exists()
    assert list(home.glob("qinghai.sqlite3.moved-*"))
