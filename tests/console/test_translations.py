from pathlib import Path

import polib

import console
from tests.console.helpers import text_of

CATALOGUE = Path(console.__file__).parent / "locale/zh_Hans/LC_MESSAGES/django"


def test_the_catalogue_is_complete_and_compiled():
    source, compiled = polib.pofile(f"{CATALOGUE}.po"), polib.mofile(f"{CATALOGUE}.mo")

    def texts(catalogue):
        return {entry.msgid: entry.msgstr or entry.msgstr_plural for entry in catalogue}

    assert source.percent_translated() == 100
    assert texts(compiled) == texts(source)


def test_pages_and_the_admins_theme_speak_chinese(admin, settings):
    settings.LANGUAGE_CODE = "zh-hans"

    assert "目前还没有需要跟进的事项" in text_of(admin.get("/outreach/"))
    assert "暂无内容" in text_of(admin.get("/admin/people/person/"))
