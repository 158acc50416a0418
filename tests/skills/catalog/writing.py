"""Shorthand for tests that put skills in a folder."""

from textwrap import dedent

from skills.catalog import loader, registry


def write(root, name="demo", header="", body="Do it.", code=None, description="A demonstration"):
    folder = root / name
    folder.mkdir(parents=True, exist_ok=True)
    text = f"---\nname: {folder.name}\ndescription: {description}\n{dedent(header)}\n---\n{dedent(body)}"
    (folder / "skill.md").write_text(text, encoding="utf-8")
    if code is not None:
        (folder / "implementation.py").write_text(dedent(code), encoding="utf-8")
    return folder


def read(folder, origin="folder"):
    index = registry.read_folder(folder, origin)
    assert index.problems == []
    [skill] = index.skills
    return skill


def load(root, **parts):
    return loader.load(read(write(root, **parts)))
