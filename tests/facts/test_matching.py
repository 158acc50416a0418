import pytest

from facts.matching import open_item_named, open_items_near
from facts.models import WorkItem
from people.models import Person


@pytest.fixture
def zhang(world):
    titles = {
        "script": "数据迁移脚本",
        "plan": "数据迁移方案",
        "login": "登录页改版",
        "api": "Refund API v12",
        "launch": "上线",
        "secret": "裁员名单",
    }
    for pk, title in titles.items():
        world.item(pk, title=title, owner="zhang")
    world.item("theirs", title="支付联调", owner="wang")
    world.item("over", title="周报模板", owner="zhang", state="done")
    return Person.objects.get(pk="zhang")


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("数据迁移脚本", "script"),
        ("数据迁移的脚本怎么样了？", "script"),
        ("登录页", "login"),
        ("ＲＥＦＵＮＤ api", "api"),
        ("上线", "launch"),
        ("官网上线", None),
        ("数据迁移", None),
        ("fund", None),
        ("v1", None),
        ("页", None),
        ("？", None),
        ("支付联调", None),
        ("周报模板", None),
        ("名单", None),
    ],
)
def test_words_name_one_open_item_of_theirs_or_none(zhang, words, named):
    item = open_item_named(zhang, words)
    assert (item and item.pk) == named


def test_near_candidates_come_likeliest_first_and_keep_secrets(zhang):
    assert [item.pk for item in open_items_near(zhang, "迁移用的那个脚本")] == ["script", "plan"]
    assert open_items_near(zhang, "裁员名单") == []

    WorkItem.objects.filter(pk="script").update(is_confirmed=False)
    WorkItem.objects.filter(pk="plan").update(private_title="收购方案")
    assert open_items_near(zhang, "数据迁移") == []
