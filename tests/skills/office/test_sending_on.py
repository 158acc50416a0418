import pytest

from skills.models import Run
from tests.skills.chatting import agent, allow, ask, files, heard, last_result, shortcut, tap
from tests.story import at, cards, change

CODE = """
from pathlib import Path
from skills.kit import Result

def run(text: str):
    Path("销售.csv").write_text(text)
    Path("图.png").write_bytes(b"\\x89PNG" + text.encode())
    return Result("made", [Path("销售.csv"), Path("图.png")])
"""


@pytest.fixture(autouse=True)
def _a_skill_that_makes_files(world, settings, tmp_path):
    allow(world, "lead")
    settings.QINGHAI_SKILL_PATHS = [tmp_path]
    (tmp_path / "make").mkdir()
    (tmp_path / "make/skill.md").write_text("---\ndescription: Makes files.\n---\n")
    (tmp_path / "make/implementation.py").write_text(CODE, encoding="utf-8")


def test_the_newest_files_go_to_a_colleague_after_one_card(world):
    for text in ("old", "new"):
        ask(world, "lead", f"/make {text}")

    card = ask(world, "lead", "把刚才的文件发给王五")

    assert all(each in card for each in ("王五（研发部）", "销售.csv", "图.png"))
    assert cards(world, "wang") == []
    tap(world, "lead")
    assert "李雷（研发部）请我把" in cards(world, "wang")[0].text
    assert [each.data for each in files(world, "wang")] == [b"new", b"\x89PNGnew"]


def test_making_and_sending_in_one_request_takes_one_card_and_waits_for_working_hours(world, model):
    change(world, "wang", leave=[(at("16 00:00"), at("17 00:00"))])
    model.script = agent(
        shortcut("make", text="7"),
        shortcut("search_contacts", query="王五"),
        shortcut("send_file_on", contact_id="wang", name="csv", note="请查收"),
        "到时会发。",
    )
    ask(world, "lead", "帮我生成文件发给王五")
    tap(world, "lead")

    assert "2026-03-17 星期二 09:00" in last_result(model.requests[-1])["text"]
    assert heard(world, "wang", lambda: world.run_until(at("17 08:59"))) == ""
    assert "请查收" in heard(world, "wang", lambda: world.run_until(at("17 09:00")))
    assert [(each.name, each.data) for each in files(world, "wang")] == [("销售.csv", b"7")]
    assert Run.objects.exclude(card=None).count() == 1


def test_only_ones_own_recent_file_and_the_one_on_the_card_can_go(world):
    allow(world, "zhang")
    ask(world, "lead", "/make old")
    assert "没有为你生成" in ask(world, "zhang", "/forward 王五")

    ask(world, "lead", "/forward 王五")
    ask(world, "lead", "/make new")
    assert "没有执行" in tap(world, "lead")
    world.run_until(at("16 10:30"))

    assert "没有为你生成" in ask(world, "lead", "/forward 王五")
    assert cards(world, "wang") == []
