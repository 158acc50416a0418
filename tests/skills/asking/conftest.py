import pytest

from sandbox.scenario import Colleague
from tests.skills.chatting import allow

LEDGER = '''
from pathlib import Path

def write_entry(text: str, copies: int = 1) -> str:
    """Add to the ledger."""
    with Path({path!r}).open("a", encoding="utf-8") as ledger:
        ledger.write((text + "|") * copies)
    return "written"
'''


@pytest.fixture(autouse=True)
def _lead_may_use_skills(world):
    allow(world, "lead")


@pytest.fixture
def namesakes(world):
    world.people(
        Colleague(id="zhang", name="张三", department="技术部"),
        Colleague(id="zhang2", name="张三", report_to="sun", department="市场部"),
        Colleague(id="li", name="李四", report_to="sun", department="市场部"),
    )


@pytest.fixture
def install(settings, tmp_path):
    settings.QINGHAI_SKILL_PATHS = [tmp_path / "skills"]

    def add(name, code="", header="", body="Do as asked."):
        folder = tmp_path / "skills" / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "skill.md").write_text(f"---\nname: {name}\ndescription: About {name}.\n{header}\n---\n{body}")
        if code:
            (folder / "implementation.py").write_text(code)
        return folder

    return add


@pytest.fixture
def ledger(install, tmp_path):
    """A dangerous skill. Calling the fixture gives what it has really written."""
    path = tmp_path / "ledger.txt"
    path.touch()
    install("ledger", LEDGER.format(path=str(path)), "permissions: [confirm]")
    return lambda: path.read_text().split("|")[:-1]
