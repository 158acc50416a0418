"""Against the reference file server and Feishu's own, which npm installs into pytest's cache folder."""

import json
import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from sandbox.cast import open_id
from sandbox.model import calls
from skills.models import Run
from skills.providers.mcp import listing
from tests.skills.chatting import agent, ask, last_result, shortcut, tap

PACKAGES = ["@modelcontextprotocol/server-filesystem@2026.8.31", "@larksuiteoapi/lark-mcp@0.5.1"]


@pytest.fixture(scope="module")
def programs(pytestconfig):
    folder = pytestconfig.cache.mkdir("mcp-servers")
    installed = folder / "installed"
    with FileLock(folder / "lock"):
        if not (installed.exists() and installed.read_text().split() == PACKAGES):
            if not os.environ.get("CI"):
                pytest.skip("The MCP servers are not here. Set CI=1 to install them with npm")
            npm = [shutil.which("npm") or "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run([*npm, "--prefix", folder, *PACKAGES], check=True, timeout=300)
            installed.write_text(" ".join(PACKAGES))
    return folder / "node_modules" / ".bin"


def test_the_file_server_reads_at_once_and_writes_when_confirmed(world, model, configure, programs, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    (shared / "a.txt").write_text("第一行\n第二行", encoding="utf-8")
    command = str(programs / "mcp-server-filesystem")
    configure(files={"command": command, "args": ["shared"], "safeTools": ["read_file"]})
    model.script = agent(
        calls(("load_skill", {"name": "files"})),
        # A built-in skill has a shortcut of this name too.
        shortcut("read_file", path=str(shared / "a.txt"), head=1),
        shortcut("write_file", path=str(shared / "b.txt"), content="抄件"),
        shortcut("read_file", path=str(shared / "none.txt")),
        "好了。",
    )

    assert "files · Write File" in ask(world, "lead", "用 files 帮我抄一份")
    assert last_result(model.requests[-1])["text"] == "第一行"
    assert not (shared / "b.txt").exists()
    tap(world, "lead")

    assert (shared / "b.txt").read_text(encoding="utf-8") == "抄件"
    assert "ENOENT" in last_result(model.requests[-1])["error"]
    assert list(Run.objects.values_list("skill", "status")) == [("files", each) for each in ("failed", "done", "done")]


def test_feishus_server_is_found_by_what_it_does_and_sends_once(world, model, configure, programs, tmp_path):
    feishu = world.feishu
    args = ["mcp", "-a", feishu.app_id, "-s", feishu.app_secret, "-d", feishu.base_url]
    entry = {"command": str(programs / "lark-mcp"), "args": args, "env": {"HOME": str(tmp_path)}}
    configure(**{"lark-mcp": entry})
    listing.refresh_all()
    message = {"receive_id": open_id("zhang"), "msg_type": "text", "content": json.dumps({"text": "hello"})}
    model.script = agent(
        calls(("load_skill", {"name": "lark-mcp"})),
        calls(("read_reference", {"skill": "lark-mcp", "file": "im_v1_message_create"})),
        shortcut("im_v1_message_create", data=message, params={"receive_id_type": "open_id"}),
        "好了。",
    )

    card = ask(world, "lead", "please send a message to a group chat")

    first, loaded, read = model.requests[-3:]
    assert "lark_mcp" in first.body["messages"][0]["content"]
    assert len(json.dumps(first.body, ensure_ascii=False)) < 8000
    assert "receive_id: string" in last_result(loaded)["shortcuts"]["im_v1_message_create"]["expectedArgs"]["data"]
    assert "availability scope" in last_result(read)["text"]
    assert "hello" in card
    assert feishu.chat(open_id("zhang")) == []
    tap(world, "lead")
    assert [each.text for each in feishu.chat(open_id("zhang"))] == ["hello"]
    assert Run.objects.get().status == "done"
