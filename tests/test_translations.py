from pathlib import Path

import polib
import pytest

CATALOGUES = sorted(Path(__file__).parents[1].glob("*/locale/zh_Hans/LC_MESSAGES/django.po"))


def texts(catalogue):
    return {entry.msgid: entry.msgstr or entry.msgstr_plural for entry in catalogue}


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.parts[-5])
def test_each_catalogue_is_complete_and_compiled(path):
    source, compiled = polib.pofile(path), polib.mofile(str(path.with_suffix(".mo")))

    assert [entry.msgid for entry in source if not entry.translated()] == []
    assert texts(source) == texts(compiled)
