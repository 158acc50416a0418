"""The manual keeps up with the code, and leads nowhere that does not exist."""

import re
from pathlib import Path

from django.apps import apps

from sandbox.bench import BENCHMARKS
from tests.docs.reference import ROOT, pages, variable_defaults

PAGES = [*ROOT.glob("README*.md"), *(ROOT / "docs").rglob("*.md")]


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_reference_pages_are_up_to_date():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make docs`."


def test_every_variable_is_described():
    page = prose(ROOT / "docs/settings.md")
    assert [name for name in variable_defaults() if f"`{name}`" not in page] == [], "Add it to .env.example."


def test_every_benchmark_is_described():
    page = prose(ROOT / "docs/benchmarks.md")
    assert [name for name in BENCHMARKS if f"`{name}`" not in page] == []


def test_links_lead_to_files_and_headings():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_pages_that_the_code_names_exist():
    folders = [Path(app.path) for app in apps.get_app_configs() if Path(app.path).parent == ROOT]
    folders += [ROOT / name for name in ("deploy", "templates", "tests")]
    files = [each for folder in folders for suffix in ("py", "html", "yaml") for each in folder.rglob(f"*.{suffix}")]
    named = {name for file in files for name in re.findall(r"\bdocs/[\w./-]+\.md", file.read_text(encoding="utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
