import io
import json
import socket
import sys
import threading
from pathlib import Path

import psutil
import pytest
import uvicorn
from django.core.management import call_command
from mcp.server.mcpserver import Context, MCPServer

from qinghai.celery import app
from sandbox.model import calls
from skills.models import Run
from skills.providers.mcp import client, config, listing
from tests.factories import UserFactory
from tests.skills.chatting import CANCEL, agent, allow, ask, files, last_result, shortcut, tap
from tests.story import at, cards

SECRET = "token-0123456789"
SILENT = {"command": sys.executable, "args": ["-c", "import time; time.sleep(60)"], "timeout": 1}


@pytest.fixture
def odd(tmp_path):
    def entry(more=0, **settings):
        args = [str(Path(__file__).with_name("odd_server.py")), str(tmp_path / "log"), str(more)]
        return {"command": sys.executable, "args": args, "env": {"TOKEN": SECRET}} | settings

    return entry


@pytest.fixture
def log(tmp_path):
    """What the odd server has done, each with its process."""
    (tmp_path / "log").touch()
    return lambda: [line.split() for line in (tmp_path / "log").read_text().splitlines()]


def listed():
    call_command("list_skills", "--json", stdout=(out := io.StringIO()))
    found = json.loads(out.getvalue())
    servers = {each["name"]: each["available"] for each in found["skills"] if each["path"].endswith("mcp.json")}
    return servers, [each["message"] for each in found["problems"]]


def test_each_server_is_one_skill_and_a_bad_one_is_a_named_problem(configure, odd):
    configure(
        **{"Odd-One": odd()},
        silent=SILENT,
        missing={"command": "/nonexistent/server"},
        exits={"command": sys.executable, "args": ["-c", "raise SystemExit('no licence')"]},
        closed={"url": "http://127.0.0.1:9/mcp"},
        off=odd(disabled=True),
        empty={},
        unset=odd(env={"TOKEN": "${NO_SUCH_VARIABLE}"}),
        calendar=odd(),
    )

    servers, problems = listed()

    assert servers == {"Odd-One": True, "silent": False, "missing": False, "exits": False, "closed": False}
    causes = [
        ("empty", "command or url"),
        ("unset", "NO_SUCH_VARIABLE"),
        ("silent", "1 秒"),
        ("missing", "No such file"),
        ("exits", "no licence"),
        ("closed", "connect"),
        ("calendar", "calendar"),
    ]
    for (name, cause), problem in zip(causes, problems, strict=True):
        assert name in problem
        assert cause in problem


@pytest.mark.parametrize(("text", "cause"), [("{", "JSON"), ("[" * 9000, "JSON"), ("[]", "mcpServers")], ids=len)
def test_a_bad_file_is_a_problem_and_costs_no_other_skill(world, configure, settings, text, cause):
    settings.QINGHAI_MCP_CONFIG.write_text(text)

    assert cause in listed()[1][0]
    assert "没有定时任务" in ask(world, "lead", "/schedules")


def test_no_server_is_started_until_it_is_wanted(world, model, configure, odd, log):
    configure(odd=odd())
    model.script = agent("你好。")

    assert "/help odd" in ask(world, "lead", "/help")
    for text in ("/nothing", "/who 张三", "帮我看看 odd"):
        ask(world, "lead", text)
    assert log() == []

    assert "/echo" in ask(world, "lead", "/help odd")
    ask(world, "lead", "/help odd")
    assert len(log()) == 1


def test_tools_are_listed_in_the_background_and_again_only_when_stale(world, configure, odd, log, settings):
    configure(odd=odd())
    app.loader.import_default_modules()
    task = app.tasks[settings.CELERY_BEAT_SCHEDULE["mcp"]["task"]]

    for when, starts in [("16 09:00", 1), ("16 14:00", 1), ("16 15:01", 2)]:
        world.run_until(at(when))
        task()
        assert len(log()) == starts


def test_what_the_model_reads_does_not_grow_with_the_tools(world, model, configure, odd):
    sizes = []
    for person, more in (("zhang", 0), ("wang", 400)):
        allow(world, person)
        configure(odd=odd(more))
        listing.refresh_all()
        model.script = agent(calls(("load_skill", {"name": "odd"})), "好。")
        ask(world, person, "用 odd 帮我 echo 一下")
        first, second = model.requests[-2:]
        assert '"odd"' in first.body["messages"][0]["content"]
        assert len(last_result(second)["shortcuts"]) == 6 + more
        assert len(json.dumps(last_result(second))) < 25_000
        sizes.append(len(json.dumps(first.body, ensure_ascii=False)))

    assert abs(sizes[1] - sizes[0]) < 50
    assert sizes[1] < 8000


def test_a_tool_runs_only_once_confirmed_unless_it_is_marked_safe(world, configure, odd, log):
    configure(odd=odd(autoApprove=["echo"]))
    listing.refresh_all()

    assert "odd · echo" in ask(world, "lead", "/echo 2")
    tap(world, "lead", CANCEL)
    ask(world, "lead", '/echo times=3 where={"a":1}')
    assert "echo" not in dict(log())
    assert tap(world, "lead") == '{"times": 3, "where": {"a": 1}}'

    configure(odd=odd(safeTools=["echo"]))
    world.run_until(at("16 09:01"))
    assert ask(world, "lead", "/echo") == "{}"
    assert "minimum of 1" in ask(world, "lead", "/echo 0")
    assert ask(world, "lead", "/echo 13") == "Unlucky"
    assert list(Run.objects.values_list("skill", "status"))[1:] == [
        ("odd", "done"),
        ("odd", "done"),
        ("odd", "cancelled"),
    ]


def test_roles_hold_and_a_server_that_was_changed_meanwhile_is_not_called(world, configure, odd, log):
    configure(odd=odd(role="admin"))
    listing.refresh_all()
    assert "管理员" in ask(world, "lead", "/echo")
    allow(world, "lead", "admin")
    ask(world, "lead", "/echo")

    configure(odd=odd(1, role="admin"))
    tap(world, "lead")

    assert list(Run.objects.values_list("status", flat=True)) == ["failed", "refused"]
    assert "echo" not in dict(log())


@pytest.mark.parametrize(("tool", "status"), [("hang", "unknown"), ("crash", "unknown"), ("refuse", "failed")])
def test_a_call_that_goes_wrong_is_recorded_as_it_was_and_leaves_no_process(world, configure, odd, log, tool, status):
    configure(odd=odd())
    listing.refresh_all()
    configure(odd=odd(timeout=3 if tool == "hang" else 60))
    ask(world, "lead", f"/{tool}")

    tap(world, "lead")

    assert Run.objects.get().status == status
    assert [event for event, _process in log()].count(tool) == 1
    assert not any(psutil.pid_exists(int(process)) for _event, process in log())


def test_only_an_admin_reads_why_a_server_failed_and_never_its_secret(world, configure, odd, client):
    configure(odd=odd(safeTools=["crash"]))
    listing.refresh_all()

    reply = ask(world, "lead", "/crash")

    client.force_login(UserFactory(is_superuser=True, is_staff=True))
    assert "odd" in reply
    assert "log in" not in reply
    assert "cannot log in with …" in client.get("/store/").text
    assert "/crash" in client.get("/store/skills/odd/").text


def test_a_call_can_be_stopped(configure, odd, log):
    configure(odd=odd())

    with pytest.raises(client.Stopped):
        client.call(config.read()[0]["odd"], "hang", {}, lambda: "hang" in dict(log()))

    assert not psutil.pid_exists(int(dict(log())["hang"]))


def test_pictures_are_sent_and_qinghais_variables_are_not_passed_on(world, configure, odd):
    configure(odd=odd(safeTools=["picture", "environment"]))
    listing.refresh_all()

    ask(world, "lead", "/picture")
    names = json.loads(ask(world, "lead", "/environment"))

    assert [each.data for each in files(world, "lead")] == [b"\x89PNG\r\n\x1a\n"]
    assert "TOKEN" in names
    assert not [name for name in names if name.startswith(("QINGHAI", "FEISHU", "OPENAI"))]


@pytest.mark.parametrize("kind", ["http", "sse"])
def test_a_server_over_http_gets_its_headers(world, model, configure, monkeypatch, kind):
    tools = MCPServer("stock")

    @tools.tool(title="Count stock")
    def count(part: str, context: Context) -> str:
        return f"{part}: 7, for {context.request_context.request.headers['authorization']}"

    web = uvicorn.Server(
        uvicorn.Config(tools.sse_app() if kind == "sse" else tools.streamable_http_app(), log_config=None)
    )
    monkeypatch.setenv("STOCK_TOKEN", "abc")
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}/{'sse' if kind == 'sse' else 'mcp'}"
        configure(stock={"type": kind, "url": url, "headers": {"Authorization": "Bearer ${STOCK_TOKEN}"}})
        (serving := threading.Thread(target=web.run, args=[[listening]])).start()
        try:
            model.script = agent(calls(("load_skill", {"name": "stock"})), shortcut("count", part="M8"), "还有 7 个。")
            ask(world, "lead", "帮我查一下 stock 里的 M8")
            assert "stock · Count stock" in cards(world, "lead")[-1].text
            tap(world, "lead")
        finally:
            web.should_exit = True
            serving.join()

    assert last_result(model.requests[-1])["text"] == "M8: 7, for Bearer abc"
