import pytest
from django.test import Client

from facts.awareness import meetings
from facts.items import put_item
from facts.models import WorkItem
from facts.models.awareness import LONGEST_NOTE, MeetingNote, Remark
from sandbox.model import in_turn
from sandbox.scenario import Colleague
from tests.factories import UserFactory
from tests.story import at, concern, sent

TOKEN = "obcnq3b9jl72l83w4f149w9c"
ADD = "/admin/facts/meetingnote/add/"
TRANSCRIPT = """\
2026年3月16日 上午 8:00|25分钟

关键词:
方案、排期

文字记录:
李雷 00:05
先对一下进度。周五前把排期发出来。

张三 03:10
接口已经联调过一轮。我今天中午前把方案发出来。

王五 04:02
我今晚把所有代码写完。开玩笑的。

说话人 4 01:02:30
我明天把数据发出来。
"""
ACTION_ITEMS = """\
时间：3月16日
会议开始 08:00

待办
1. 张三：周五前提交方案
- [ ] @王五 明天15:00前把测试报告发出来
周四前完成排期 @李雷
周四前把合同发给 @赵六
[x] 吴敏：周三前提交预算
陈静：周五前提交报表
小孙：周五前提交海报
"""


@pytest.fixture
def admin(db, settings):
    settings.LANGUAGE_CODE = "en"
    client = Client()
    client.force_login(UserFactory(is_superuser=True, is_staff=True))
    return client


def add(world, **fields):
    note = MeetingNote.objects.create(name="周会", held_at=at("16 08:00"), **fields)
    world.settle()
    note.refresh_from_db()
    return note


def form(**fields):
    return {"name": "周会", "held_at_0": "2026-03-16", "held_at_1": "08:00", **fields}


def promises():
    return {(item.owner_id, item.title, item.due_at) for item in WorkItem.objects.all()}


def test_minutes_are_waited_for_and_lead_to_a_card_that_the_next_meeting_closes(world):
    documents = world.feishu.documents
    note = add(world, url=documents.add_minutes(TOKEN, None))
    assert (note.status, note.due_at, bool(note.error)) == ("waiting", at("16 09:10"), True)

    documents.add_minutes(TOKEN, TRANSCRIPT)
    documents.calls_to_throttle = 1
    world.feishu.expire_tokens()
    world.run_until(at("16 15:00"))

    note.refresh_from_db()
    item = WorkItem.objects.get()
    assert (note.status, note.error, note.unknown_names) == ("read", "", "说话人 4")
    assert (item.owner_id, item.title, item.said_in, item.url) == ("zhang", "方案", "周会", note.url)
    assert sent(world, item.pk) == ["16 14:10 ask zhang"]

    MeetingNote.objects.create(name="站会", held_at=at("16 14:30"), text="张三(00:00:09): 方案已经发出来了。")
    world.settle()
    assert concern(item.pk).reason == "item_done"


def test_action_items_behind_a_wiki_link_go_to_those_named_exactly_and_uniquely(world):
    world.people(Colleague(id="chen2", name="陈静"))
    world.feishu.documents.add_document("doxA", ACTION_ITEMS)

    note = add(world, url=world.feishu.documents.add_wiki("wikA", "docx", "doxA") + "?from=share")

    assert promises() == {
        ("zhang", "方案", at("20 19:00")),
        ("wang", "测试报告", at("17 15:00")),
        ("lead", "排期", at("19 19:00")),
    }
    assert {"陈静", "小孙"} <= set(note.unknown_names.split(", "))


def test_pasted_text_is_erased_and_adding_it_again_revives_nothing(world):
    assert add(world, text="张三：周五前提交方案").text == ""
    put_item(WorkItem.objects.get().pk, {"state": "cancelled"}, source="button")

    add(world, text="张三：周五前提交方案")

    assert WorkItem.objects.get().state == "cancelled"


def test_a_doubtful_action_item_goes_to_the_model(world, model):
    model.script = in_turn({"findings": [{"remark": 0, "kind": "promise", "what": "客户名单", "when": "周五前"}]})
    note = add(world, text="张三：整理客户名单（周五前）")
    world.run_until(at("16 09:10"))

    assert promises() == {("zhang", "客户名单", at("20 19:00"))}
    assert note.promises.count() == 1


def test_what_waiting_cannot_mend_fails_at_once_and_says_why(world, settings):
    settings.LANGUAGE_CODE = "en"
    documents = world.feishu.documents
    documents.unshared.add("doxPrivate")
    links = {
        documents.add_document("doxPrivate", ACTION_ITEMS): "Share it with the app",
        documents.add_document("doxLong", ACTION_ITEMS + "字" * LONGEST_NOTE): "over 100,000 characters",
        documents.add_document("doxProse", "大家讨论了方案"): "No speakers or action items",
        documents.add_wiki("wikSheet", "sheet", "shtA"): "other than a document",
        f"https://standin.feishu.cn/minutes/{TOKEN}": "nothing at that link",
    }

    for url, cause in links.items():
        note = add(world, url=url)
        assert (note.status, note.due_at) == ("failed", None)
        assert cause in note.error
    assert not WorkItem.objects.exists()


def test_retrying_ends(world):
    note = add(world, url=world.feishu.documents.add_minutes(TOKEN, None), tries=meetings.MOST_TRIES - 1)
    world.run_until(at("16 09:10"))

    note.refresh_from_db()
    assert (note.status, note.due_at, bool(note.error)) == ("failed", None, True)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "either a link or pasted text"),
        ({"text": "x", "url": "https://standin.feishu.cn/docx/doxA"}, "either a link or pasted text"),
        ({"url": "https://standin.feishu.cn/sheets/shtA"}, "Give the link of a Feishu document"),
        ({"text": "字" * (LONGEST_NOTE + 1)}, "over 100,000 characters"),
        ({"text": "x", "held_at_0": "2099-01-01"}, "in the future"),
    ],
    ids=["neither", "both", "other link", "too long", "future"],
)
def test_the_form_refuses(admin, fields, complaint):
    errors = admin.post(ADD, form(**fields)).context["adminform"].form.errors

    assert [complaint in message for messages in errors.values() for message in messages] == [True]


def test_an_admin_mends_a_failed_note_sees_what_was_found_and_deletes_it(world, admin, model):
    admin.post(ADD, form(text="大家讨论了方案"))
    world.settle()
    page = f"/admin/facts/meetingnote/{MeetingNote.objects.get().pk}/"
    assert "No speakers or action items" in admin.get(f"{page}change/").text

    admin.post(f"{page}change/", form(text="张三：周五前提交方案\n王五：整理客户名单（周五前）"))
    world.settle()
    assert "张三 · 方案" in admin.get(f"{page}change/").text
    assert admin.post(f"{page}change/", form(text="张三：周四前提交方案")).status_code == 403
    assert admin.get("/admin/facts/tiercount/").context["cl"].result_list[0].rules == 1

    admin.post(f"{page}delete/", {"post": "yes"})
    assert (MeetingNote.objects.count(), Remark.objects.count(), WorkItem.objects.count()) == (0, 0, 1)
