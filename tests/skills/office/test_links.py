"""Spreadsheets and Minutes, which are read like documents."""

import pytest

from tests.skills.chatting import allow, ask

MINUTES = "obcn" + "a" * 20


@pytest.fixture(autouse=True)
def _roles(world):
    allow(world, "zhang")
    allow(world, "wang")


def test_a_spreadsheet_is_read_for_those_who_may_open_it(world):
    rows = [["品名", None, "单价", None], [[{"type": "url", "text": "服务器"}], None, 1234.5, None], [None] * 4]
    link = world.feishu.documents.add_spreadsheet("shtPrices", {"报价": rows, "长": [[1]] * 1500})
    world.feishu.drive.put("shtPrices", "sheet", "价目", owner="ou_zhang")
    in_the_wiki = world.feishu.documents.add_wiki("wikPrices", "sheet", "shtPrices")

    for each in (f"{link}?sheet=0", in_the_wiki):
        answer = ask(world, "zhang", f"/read_document {each}")
        assert "## 报价\n品名,,单价\n服务器,,1234.5\n" in answer
        assert "1000 行" in answer
    assert "1234" not in ask(world, "wang", f"/read_document {link}")


def test_so_are_minutes(world):
    link = world.feishu.documents.add_minutes(MINUTES, "王五：周五上线", "周会", owner="ou_boss")
    world.feishu.drive.put(MINUTES, "minutes", "周会", owner="ou_boss").members["ou_zhang"] = "view"

    assert ask(world, "zhang", f"/read_document {link}") == "周会\n\n王五：周五上线"
    assert "上线" not in ask(world, "wang", f"/read_document {link}")
