import pytest

from tests.skills.chatting import agent, allow, ask, shortcut


@pytest.fixture
def page(world, settings):
    settings.FEISHU_MONTHLY_POLLS = 0
    allow(world, "zhang")

    def add(token, title, text="报销须在 30 天内提交"):
        world.feishu.documents.add_document(f"dox{token}", text)
        world.feishu.documents.add_wiki(token, "docx", f"dox{token}")
        return world.feishu.drive.put(f"dox{token}", "docx", title, owner="ou_boss")

    return add


def test_only_pages_that_the_asker_can_open_are_shown(world, model, page):
    page("Secret", "高管报销", "高管报销不限额")
    page("Open", "差旅制度").link_share_entity = "tenant_readable"
    page("Theirs", "研发手册").members["7001"] = "view"
    page("Others", "财务手册").members["7002"] = "view"
    page("Unlisted", "法务手册").members["7003"] = "view"
    page("Hidden", "名单不可见").shows_members = False
    page("Unrelated", "门禁", "刷卡进门").link_share_entity = "tenant_readable"
    world.feishu.documents.spaces = {"7001": ["oc_dev"], "7002": ["ou_wang"]}
    world.feishu.drive.chats["oc_dev"] = ["ou_zhang"]

    answer = ask(world, "zhang", "/wiki 报销")

    assert answer == (
        "差旅制度\n报销须在 30 天内提交\nhttps://standin.feishu.cn/wiki/Open\n\n"
        "研发手册\n报销须在 30 天内提交\nhttps://standin.feishu.cn/wiki/Theirs"
    )
    model.script = agent(shortcut("search_wiki", query="不限额"), "没有找到。")
    ask(world, "zhang", "帮我查一下知识库里有没有不限额的说法")
    assert "高管" not in str(model.requests[-1].body)


def test_a_closed_page_reads_the_same_as_none(world, page):
    none = ask(world, "zhang", "在知识库里搜报销")
    page("Secret", "高管报销")

    assert "没有找到" in none
    assert ask(world, "zhang", "在知识库里搜报销") == none


def test_five_are_shown_and_a_busy_feishu_is_not_taken_for_no_result(world, page):
    for number in range(8):
        page(f"Page{number}", "制度").link_share_entity = "tenant_readable"

    assert ask(world, "zhang", "/wiki 报销").count("https://") == 5
    assert len(world.feishu.drive.requests) == 10
    world.feishu.drive.calls_to_throttle = 1
    assert "过一分钟再试" in ask(world, "zhang", "/wiki 报销")
    assert "30" in ask(world, "zhang", "/wiki " + "长" * 31)
