from datetime import date

from facts.models import Source
from tests.factories import UserFactory


def test_an_admin_pastes_a_bitables_link_corrects_the_guess_and_saves(browse, feishu, settings):
    settings.LANGUAGE_CODE = "en"
    columns = {"事项": "text", "负责人": "people", "截止": "date", "内部节点": "date", "状态": ["进行中", "已完成"]}
    table = feishu.bitable.add_table(columns)
    table.add({"事项": "上线方案", "负责人": ["ou_zhang"], "截止": date(2026, 3, 20), "内部节点": date(2026, 3, 18)})
    page = browse(UserFactory(is_superuser=True, is_staff=True))

    page.goto("/admin/facts/source/add/")
    page.fill("[name=name]", "跟踪")
    page.fill("[name=address]", table.link)
    page.wait_for_selector("#table-preview td:text('2026-03-20')")
    page.fill("[name=columns-0-due]", "内部节点")
    page.press("[name=columns-0-due]", "Tab")
    page.wait_for_selector("#table-preview td:text('2026-03-18')")
    with page.expect_navigation():
        page.click("[name=_save]")
    mapping = Source.objects.get(kind="bitable").columns
    assert (mapping.title, mapping.due, mapping.cancelled_values) == ("事项", "内部节点", "")
