import io
import json
import os
import stat
from types import SimpleNamespace
from unittest import mock

import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from connectors.feishu.scopes import ESSENTIAL
from people.models import Person, Policy
from qinghai import environment, feishu_setup

PASSWORD = "correct horse 电池"


@pytest.fixture
def setup(db, tmp_path, monkeypatch, capsys):
    """Runs it as a new process would, with these lines piped in. Returns what it printed, and what .env then says."""

    def read():
        environment.load(tmp_path / ".env")
        return dict(os.environ)

    def setup(*answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        with mock.patch.dict(os.environ, clear=True):
            read()
            call_command("setup")
        with mock.patch.dict(os.environ, clear=True):
            return capsys.readouterr().out, read()

    monkeypatch.chdir(tmp_path)
    return setup


def test_it_writes_the_settings_makes_an_admin_and_is_safe_to_repeat(setup, tmp_path, rf):
    file, secret, key = tmp_path / ".env", "$a b#'c'\\n\\\"秘=", "'\"${KEY}\"'"
    file.write_bytes("\ufeffGITLAB_TOKEN=kept\r\n# 备注\r\nexport FEISHU_APP_ID=old".encode())
    printed, values = setup(
        *("cli_a", secret, "qwen", "localhost:1", "http://127.0.0.1:9/v1", key, "q.example.com", "on"),
        *("no spaces!", "root", "12345678", PASSWORD, "周建国", "nonsense", "ou_boss"),
    )
    assert values == {
        "GITLAB_TOKEN": "kept",
        "FEISHU_APP_ID": "cli_a",
        "FEISHU_APP_SECRET": secret,
        "QINGHAI_MODEL": "qwen",
        "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
        "OPENAI_API_KEY": key,
        "QINGHAI_HOSTS": "q.example.com",
        "QINGHAI_TLS": "on",
    }
    with mock.patch.dict(os.environ, values):
        assert environment.text("FEISHU_APP_SECRET") == secret
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert authenticate(rf.get("/"), username="root", password=PASSWORD).is_superuser
    assert Policy.current().sensitive_recipient.channel_bindings.get().channel_id == "ou_boss"
    assert all(each in printed for each in ("too common", "card.action.trigger", "im:resource", "task:task:write"))

    assert Policy.current().looks_ahead
    Policy.objects.update(notice_quiet=False, notice_danger=False, brief_at=None)
    written = file.read_text()
    again, _ = setup()
    assert not Policy.current().looks_ahead
    assert "# 备注" in written == file.read_text()
    assert (User.objects.count(), Person.objects.count()) == (1, 1)
    assert "go to 周建国" in again
    assert not any(each in printed + again for each in (secret, key, PASSWORD))


@pytest.fixture
def scanning(feishu, settings, monkeypatch):
    """Someone scans each code that is shown, and agrees unless told not to. Gives what they were offered."""
    settings.FEISHU_ACCOUNTS_URL, show = feishu.base_url, feishu_setup._show
    scans = SimpleNamespace(offers=[], agrees=True)

    def scan(link):
        show(link)
        scans.offers.append(feishu.registration.scan(link, "ou_owner", scans.agrees))

    monkeypatch.setattr(feishu_setup, "_show", scan)
    return scans


def test_it_creates_the_app_by_qr_code_and_names_what_is_left_to_do(setup, feishu, scanning):
    printed, values = setup("new")
    [offer] = scanning.offers
    assert values == {"FEISHU_APP_ID": feishu.app_id, "FEISHU_APP_SECRET": feishu.app_secret}
    assert (offer["name"], offer["createOnly"]) == ("清海", "true")
    assert offer["addons"]["callbacks"]["items"] == ["card.action.trigger"]
    assert "im.message.receive_v1" in offer["addons"]["events"]["items"]["tenant"]
    assert {*ESSENTIAL.scopes, "task:task:read"} <= {*offer["addons"]["scopes"]["tenant"]}
    assert not [each for each in offer["addons"]["scopes"]["tenant"] if "write" in each]
    assert all(each in printed for each in ("█", "availability range", "--card ou_owner --all"))
    assert feishu.app_secret not in printed


def test_when_no_app_comes_of_it_an_id_can_still_be_typed(setup, scanning, settings):
    scanning.agrees = False
    printed, values = setup("new", "cli_a", "secret")
    assert ("declined" in printed, values["FEISHU_APP_ID"]) == (True, "cli_a")
    settings.FEISHU_ACCOUNTS_URL = "http://127.0.0.1:9"
    printed, values = setup("new")
    assert ("Could not connect" in printed, values["FEISHU_APP_ID"]) == (True, "cli_a")


def test_a_features_scopes_are_added_later(setup, feishu, scanning):
    call_command("setup", "--add", "approvals", "leave")
    [offer] = scanning.offers
    assert offer["clientID"] == feishu.app_id
    assert offer["addons"]["scopes"]["tenant"] == ["approval:approval:readonly", "attendance:task:readonly"]
    with pytest.raises(CommandError, match=r"several features.*Bitable trackers"):
        call_command("setup", "--add", "bitable")


def test_a_provider_brings_its_address_and_switches_and_takes_them_along_when_it_goes(setup, tmp_path):
    def chosen(*provider):
        values = setup("", "", "some-model", *provider)[1]
        return values["OPENAI_BASE_URL"], json.loads(values["QINGHAI_MODEL_EXTRA_BODY"])

    own = {"max_tokens": 4000}
    environment.save(tmp_path / ".env", {"QINGHAI_MODEL_EXTRA_BODY": json.dumps(own)})
    assert chosen("deepseek") == chosen() == ("https://api.deepseek.com", own | {"thinking": {"type": "disabled"}})
    assert chosen("Qwen")[1] == own | {"enable_thinking": False}
    assert chosen("other", "http://127.0.0.1:9/v1") == ("http://127.0.0.1:9/v1", own)


def test_of_two_with_one_name_it_asks_which(setup):
    first, second = (Person.objects.create(display_name="张伟") for _ in range(2))
    printed, values = setup(*[""] * 6, "张伟", second.pk)
    assert first.pk in printed
    assert Policy.current().sensitive_recipient == second
    assert (values, User.objects.count()) == ({}, 0)


def test_a_bad_setting_is_named_and_a_bad_line_is_not_quoted(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("QINGHAI_KEEP_TEXT_DAYS", "-1")
    with pytest.raises(SystemExit, match="QINGHAI_KEEP_TEXT_DAYS must be a whole number"):
        environment.count("QINGHAI_KEEP_TEXT_DAYS", 1)
    (tmp_path / ".env").write_text("OPENAI_API_KEY = hunter2")
    environment.load(tmp_path / ".env")
    assert "OPENAI_API_KEY" in caplog.text
    assert "hunter2" not in caplog.text
