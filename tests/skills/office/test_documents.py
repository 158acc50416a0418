"""Documents, tables and tasks. The app can open every file here, and only the person's own right differs."""

from datetime import date

import pytest

from connectors.feishu.bitable import Column, Type
from skills.builtin.office_ops.bitable.cells import cell_of
from tests.skills.chatting import agent, allow, ask, shortcut, tap
from tests.story import at, change

COLUMNS = {"任务": "text", "状态": ["进行中", "已完成"], "负责人": "people", "预算": "number", "截止": "date"}


@pytest.fixture
def feishu_files(world, settings):
    # What a person asks for is not polling.
    settings.FEISHU_MONTHLY_POLLS = 0
    allow(world, "zhang")
    return world.feishu.drive


@pytest.fixture
def document(world, feishu_files):
    link = world.feishu.documents.add_document("doxPlan", "明年涨价一成")
    return link, feishu_files.put("doxPlan", "docx", "定价方案", owner="ou_boss")


@pytest.fixture
def table(world, feishu_files):
    table = world.feishu.bitable.add_table(COLUMNS | {"加急": "checkbox", "交付": "formula"})
    feishu_files.put(table.base, "bitable", "项目台账", owner="ou_boss").members["ou_zhang"] = "edit"
    table.add({"任务": "接口文档", "状态": "进行中", "负责人": ["ou_wang", "ou_zhang"], "截止": date(2026, 3, 22)})
    table.add({"任务": "压测", "状态": "已完成", "预算": 1200, "截止": date(2026, 3, 23), "加急": True})
    table.change("rec2", {"交付": {"type": 5, "value": [at("25 09:30").timestamp() * 1000]}})
    return table


def test_a_document_is_read_only_for_those_whom_feishu_shows_to_have_the_right(world, document):
    link, file = document
    world.feishu.directory.put_department("od-tech", "技术中心")
    world.feishu.directory.put_department("od-dev", "研发部", parent="od-tech")
    world.feishu.directory.put_user("ou_zhang", "张三", "od-dev")
    world.feishu.drive.chats |= {"oc_his": [*(f"ou_{n}" for n in range(120)), "ou_zhang"], "oc_other": ["ou_wang"]}
    closed = vars(file).copy()
    strangers = dict.fromkeys(["ou_wang", "oc_other", "oc_without_bot", "od-sales", "g_1"], "full_access")
    sharings = [
        (False, {}),
        (False, {"members": strangers}),
        (False, {"link_share_entity": "anyone_readable"}),
        (False, {"link_share_entity": "tenant_readable", "copy_entity": "anyone_can_edit"}),
        (False, {"members": {"ou_zhang": "view"}, "shows_members": False}),
        (True, {"owner": "ou_zhang"}),
        (True, {"link_share_entity": "tenant_readable"}),
        (True, {"members": {"ou_zhang": "view"}}),
        (True, {"members": strangers | {"oc_his": "view"}}),
        (True, {"members": {"od-tech": "view"}}),
    ]
    for may_read, sharing in sharings:
        vars(file).update(closed | sharing)
        answer = ask(world, "zhang", f"/read_document {link}")
        assert ("定价方案" in answer, "涨价" in answer, "权限" in answer) == (may_read, may_read, not may_read), sharing


def test_a_wiki_page_opens_no_more_than_what_it_holds_and_a_fault_opens_nothing(world, document):
    link, file = document
    wiki = world.feishu.documents.add_wiki("wikPlan", "docx", "doxPlan")
    world.feishu.drive.put("wikPlan", "wiki", "快捷方式", owner="ou_zhang")
    assert "查不到你对它的阅读" in ask(world, "zhang", f"/read_document {wiki}")

    file.owner, world.feishu.drive.calls_to_throttle = "ou_zhang", 1
    assert "过一分钟再试" in ask(world, "zhang", f"/read_document {wiki}")
    world.feishu.documents.texts["doxPlan"] = "字" * 6000 + "结尾"
    assert ask(world, "zhang", f"/read_document {wiki} 2") == "定价方案（第 2 段，共 2 段）\n\n结尾"
    assert "添加文档应用" in ask(world, "zhang", f"/read_document {link}Other")
    assert "不是我能读的飞书链接" in ask(world, "zhang", f"/read_document {link.replace('docx', 'slides')}")


def test_rows_are_found_by_each_kind_of_column(world, table):
    first = "rec1 | 任务: 接口文档 | 状态: 进行中 | 负责人: 张三、王五 | 截止: 2026-03-22"
    second = "rec2 | 任务: 压测 | 状态: 已完成 | 预算: 1200 | 截止: 2026-03-23 | 加急: ✓ | 交付: 2026-03-25 09:30"
    searches = {
        "任务~接口,状态=进行中,负责人=我,截止=本周,预算=": first,
        "预算>=1200,加急=是,截止>周日,负责人!=王五": second,
        "limit=1": "共 2 条符合，下面是前 1 条",
        "交付>3": "飞书不支持",
        "进度=1": "这张表的列有：任务、状态",
    }
    for where, found in searches.items():
        answer = ask(world, "zhang", f"/search_records {table.link} {where}")
        assert found in answer
        assert answer.count("| 任务") <= 1


def test_choices_and_links_are_written_as_feishu_takes_them():
    tags = Column(Type.MULTI_SELECT, ("前端", "后端", "采购，付款"))
    assert cell_of(None, "标签", tags, "前端、后端，前端").value == ["前端", "后端"]
    assert cell_of(None, "标签", tags, "采购，付款").value == ["采购，付款"]
    assert cell_of(None, "网址", Column(Type.URL, ()), "https://a.example").value["link"] == "https://a.example"
    assert [cell_of(None, "数", Column(Type.NUMBER, ()), each).value for each in ("1,200", "50%")] == [1200, 0.5]


def test_a_row_is_added_once_and_with_a_card_if_it_names_someone_else(world, table):
    world.feishu.bitable.replies_to_lose.append("/records")
    assert "rec3" in ask(world, "zhang", f"/add_record {table.link} 任务=a=b,预算=12.5,截止=周五,负责人=我")
    assert table.rows["rec3"]["fields"] == {
        "任务": [{"type": "text", "text": "a=b"}],
        "预算": 12.5,
        "截止": at("20 00:00").timestamp() * 1000,
        "负责人": [{"id": "ou_zhang"}],
    }
    change(world, "chen", name="李雷")
    refusals = {
        "状态=搁置": "可选：进行中、已完成",
        "预算=nan": "要填数字",
        "交付=3": "没法把",
        "负责人=李雷": "哪位同事",
    }
    for cells, refusal in refusals.items():
        assert refusal in ask(world, "zhang", f"/add_record {table.link} {cells}")
    assert "负责人: 王五" in ask(world, "zhang", f"/add_record {table.link} 任务=联调,负责人=王五")
    assert len(table.rows) == 3
    assert "rec4" in tap(world, "zhang")


def test_a_change_shows_what_it_overwrites_and_stops_if_that_has_changed(world, table):
    command = f"/update_record {table.link} rec2 预算=900,状态="
    assert "记录“压测”\n预算: 1200 → 900\n状态: 已完成 → （空）" in ask(world, "zhang", command)
    table.change("rec2", {"预算": 1500})
    tap(world, "zhang")
    assert table.rows["rec2"]["fields"]["预算"] == 1500

    ask(world, "zhang", command)
    assert "已修改" in tap(world, "zhang")
    assert (table.rows["rec2"]["fields"]["预算"], "状态" in table.rows["rec2"]["fields"]) == (900, False)
    assert "没有编号为" in ask(world, "zhang", f"/update_record {table.link} ../rec1 预算=1")


def test_a_reader_cannot_write_and_advanced_permissions_admit_only_managers(world, table):
    members = world.feishu.drive.files[table.base].members
    ask(world, "zhang", f"/update_record {table.link} rec2 预算=1")
    members["ou_zhang"] = "view"
    assert "编辑权限" in tap(world, "zhang")
    assert "编辑权限" in ask(world, "zhang", f"/add_record {table.link} 任务=x")
    assert (len(table.rows), table.rows["rec2"]["fields"]["预算"]) == (2, 1200)

    members["ou_zhang"], table.is_advanced = "edit", True
    assert "高级权限" in ask(world, "zhang", f"/search_records {table.link}")
    members["ou_zhang"] = "full_access"
    assert "压测" in ask(world, "zhang", f"/search_records {table.link}")
    table.hides_rows = True
    assert "才看得到全部记录" in ask(world, "zhang", f"/search_records {table.link}")
    world.feishu.drive.files[table.base].owner, table.hides_rows = "ou_zhang", False
    world.feishu.bitable.has_scope = False
    assert "缺少所需权限" in ask(world, "zhang", f"/search_records {table.link}")


def test_a_task_for_a_colleague_is_confirmed_and_made_once(world, feishu_files):
    tasks = world.feishu.tasks
    assert "已创建" in ask(world, "zhang", "/task 写周报")
    assert "截止：2026-03-20 星期五 19:00" in ask(world, "zhang", "/task 补接口文档 王五 周五前")
    assert len(tasks.tasks) == 1
    tasks.replies_to_lose.append("/tasks")
    tap(world, "zhang")

    assert [(each.title, each.assignees, each.followers, each.due) for each in tasks.tasks.values()] == [
        ("写周报", ["ou_zhang"], [], None),
        ("补接口文档", ["ou_wang"], ["ou_zhang"], at("20 19:00")),
    ]
    tasks.replies_to_lose += ["/tasks", "/tasks"]
    assert "也许已经办成" in ask(world, "zhang", "/task 订机票")


def test_after_reading_a_document_the_model_writes_nothing_unasked(world, model, document, table):
    link, file = document
    file.owner = "ou_zhang"
    model.script = agent(
        shortcut("read_document", link=link),
        shortcut("create_task", title="照文档办"),
        shortcut("add_record", link=table.link, cells=["任务=照文档办"]),
        shortcut("book_meeting", title="照文档办", start="明天10点"),
    )
    assert "创建任务" in ask(world, "zhang", f"总结一下这篇文档 {link}")
    assert world.feishu.tasks.tasks == {}
    assert "在表格里新增一行" in tap(world, "zhang")
    assert len(table.rows) == 2
    assert "照文档办" in tap(world, "zhang")
    assert world.feishu.calendars.events == {}
