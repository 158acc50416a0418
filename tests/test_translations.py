import ast
import re
from collections import defaultdict
from pathlib import Path

import polib
import pytest
from django.utils import translation
from django.utils.translation import templatize

from outreach.models import Message
from skills.models import Run

ROOT = Path(__file__).parents[1]
STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CATALOGUES = sorted(ROOT.glob("*/locale/zh_Hans/LC_MESSAGES/django.po"))


def texts(catalogue):
    return {entry.msgid: entry.msgstr or entry.msgstr_plural for entry in catalogue}


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.parts[-5])
def test_each_catalogue_is_complete_and_compiled(path):
    source, compiled = polib.pofile(path), polib.mofile(str(path.with_suffix(".mo")))

    assert [entry.msgid for entry in source if not entry.translated()] == []
    assert texts(source) == texts(compiled)


def entries():
    return [entry for path in CATALOGUES for entry in polib.pofile(path)]


def marked(path):
    """Each context and string that the file gives to gettext. xgettext cannot see into f-strings."""
    if path.suffix == ".html":
        source = templatize(path.read_text("utf-8"))
        calls = [each[0].strip() for each in re.finditer(rf"\b(n?p?gettext|_)\((u?{STRING},? ?)+", source)]
        source = "\n".join(f"{call.rstrip(',')})" for call in calls)
    else:
        source = path.read_text("utf-8")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and re.fullmatch(r"_|n?p?gettext(_lazy|_noop)?", getattr(node.func, "id", "")):
            words = [each.value for each in node.args if isinstance(each, ast.Constant)]
            if words:
                yield tuple(words[:2]) if "pgettext" in node.func.id else (None, words[0])


def test_every_marked_string_is_in_a_catalogue():
    folders = [path.parents[3] for path in CATALOGUES] + [
        ROOT / name for name in ("templates", "operations", "qinghai")
    ]
    files = {file for folder in folders for kind in ("*.py", "*.html") for file in folder.rglob(kind)}
    known = {(entry.msgctxt, entry.msgid) for entry in entries()}

    found = {(each, file.name) for file in files for each in marked(file)}

    assert len(found) > 1000
    assert sorted((each[1], name) for each, name in found if each not in known) == []


def test_a_string_with_two_meanings_has_a_context():
    """Django merges the catalogues, so one package's translation would show on another's page."""
    meanings = defaultdict(set)
    for entry in entries():
        meanings[entry.msgctxt, entry.msgid].add(entry.msgstr or entry.msgstr_plural[0])

    assert {key: each for key, each in meanings.items() if len(each) > 1} == {}


def test_a_run_and_a_message_fail_in_different_words():
    with translation.override("zh-hans"):
        assert [str(Run.Status.FAILED.label), str(Message.Status.FAILED.label)] == ["执行失败", "发送失败"]
