from tests.console.helpers import text_of


def test_pages_and_the_admins_theme_speak_chinese(admin, settings):
    settings.LANGUAGE_CODE = "zh-hans"

    assert "外联记录" in text_of(admin.get("/outreach/"))
    assert "暂无内容" in text_of(admin.get("/admin/people/person/"))
