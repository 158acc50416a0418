"""Naming a machine, and its page in the admin."""

from dataclasses import replace
from pathlib import Path

import pytest
from django.contrib.auth.models import Permission

from skills import library
from skills.catalog.skill import Skill
from skills.kit import SkillError
from skills.machines import fleet
from skills.models.machines import Machine
from tests.factories import UserFactory

SENTENCES = {
    "B": [
        *("查一下 B 机服务为什么挂了", "b机的日志", "看看Ｂ机器", "在B上跑一下", "机器 B 还好吗", "tail the log on B"),
        *(
            "Is machine B up?",
            "看下测试机的磁盘",
            "测试机器卡了",
            "把/var/log/a.log从B机发我",
            "B 机上的 C 盘",
            "B 机服务器",
        ),
    ],
    "A": ["A 机的日志", "restart nginx on A", "把 A 机的文件传到 B 机"],
    "web-01": ["web-01 挂了吗", "check WEB-01."],
    "server": ["本机的磁盘", "run df on server"],
    # Unknown, and so to be refused.
    "C": ["查一下 C 机的日志", "tail it on C", "在 C 上执行", "machine C is down", "机器C"],
    "AB": ["AB 机上的日志"],
    "web-02": ["the log on web-02", "web-02 服务器的日志"],
    "生产机": ["重启生产机"],
    "测试机2": ["看看测试机2"],
    "3 号机": ["3 号机的日志"],
    "erp": ["df on host erp", "erp 机的日志"],
    "": [
        *(
            "B 计划怎么样了",
            "把 D 盘日志发我",
            "read /srv/b/app.log",
            "Plan B is fine",
            "put it on a list",
            "10 MB 上限",
        ),
        *(
            "the file on C:\\logs",
            "what is on D drive",
            "POS机销售报表",
            "B 机制",
            "测试机制的文档",
            "手机号",
            "AI 机器人",
        ),
        *(
            "读 /data/测试机/a.log",
            "重启服务器",
            "restart the web server",
            "on Monday",
            "/var/log/web-01/a.log",
            "B 上线了吗",
        ),
        *(
            "the report on Q3",
            "the machine I use",
            "给我 3 台机器的报表",
            "看一下 nginx 服务",
            "web-01.log 发我",
            "查 2 机票",
        ),
    ],
}


@pytest.fixture
def machines(db):
    Machine.objects.create(name="A", system="linux")
    Machine.objects.create(name="B", aliases=["测试机"], system="windows", programs=["git", "git.exe"])
    Machine.objects.create(name="web-01", system="linux")


@pytest.fixture
def admin(client, db, settings):
    settings.LANGUAGE_CODE = "en"
    client.force_login(UserFactory(username="root", is_superuser=True, is_staff=True))
    return client


def test_with_one_computer_nothing_needs_setting_up_and_nothing_is_allowed(db):
    machine = fleet.find("")
    assert (machine.is_server, machine.folders(), machine.commands(), machine.may_capture_screen) == (
        True,
        [],
        [],
        False,
    )
    assert fleet.find("服务器") == fleet.find("本机") == machine
    assert fleet.names() == ["server"]


def test_a_sentence_names_a_machine_only_when_it_means_one(machines):
    wanted = {sentence: name for name, sentences in SENTENCES.items() for sentence in sentences}
    assert {sentence: fleet.named_in(sentence) for sentence in wanted} == wanted


def test_outside_the_system_skills_an_unknown_name_counts_only_where_it_is_plainly_a_place(machines):
    expenses = Skill("expenses", "", Path("skill.md"), "folder")
    wanted = {
        "报销 Dell 服务器": "",
        "给财务电脑报修": "",
        "在 C 机上算": "C",
        "在生产机上算": "生产机",
        "用 B 机算": "B",
    }
    assert {sentence: fleet.named_in(sentence, expenses) for sentence in wanted} == wanted
    assert fleet.named_in("Dell 服务器的日志", library.named("tail_log")) == "Dell"


def test_a_name_is_found_however_it_is_put_and_an_unknown_one_is_never_the_default(machines):
    for name in ("B", " b ", "B 机", "B机", "B 机器", "on B", "machine B", "在 B 机上", "测试机", "测试机上"):
        assert fleet.find(name).name == "B", name
    for name in ("C", "C 机", "BB", "生产服务器", "机"):
        with pytest.raises(SkillError, match="现有的机器：server, A, B, web-01"):
            fleet.find(name)


def test_a_machine_that_is_not_enabled_runs_nothing_and_takes_no_name(machines):
    Machine.objects.create(name="测试机", is_enabled=False)
    Machine.objects.filter(name="A").update(is_enabled=False)

    assert fleet.find("测试机").name == "B"
    with pytest.raises(SkillError, match="A 未启用"):
        fleet.find(fleet.named_in("A 机的日志"))


def test_a_skill_is_offered_if_some_machine_could_run_it(machines, django_assert_num_queries):
    anywhere = Skill("sync", "", Path("skill.md"), "folder")
    on_windows = replace(anywhere, systems=frozenset({"windows"}), programs=("Git",))
    nowhere = replace(on_windows, programs=("sap",))
    fleet.find("")

    with django_assert_num_queries(1):
        assert fleet.runs_anywhere([anywhere, on_windows, nowhere]) == [anywhere, on_windows]
    assert fleet.why_unavailable(anywhere, "") == ""
    assert "windows" in fleet.why_unavailable(on_windows, "")
    assert "sap" in fleet.why_unavailable(nowhere, "B")
    assert "不在线" in fleet.why_unavailable(on_windows, "B")


def test_an_admin_sets_a_machine_up_and_the_edit_is_on_record(machines, admin):
    page = f"/admin/skills/machine/{fleet.find('B').pk}/"
    commands = '"C:\\Program Files\\app.exe" --say "it\'s #1"\r\n\r\nipconfig /all'
    form = {"is_enabled": "on", "is_default": "on", "allowed_folders": "D:\\日志", "allowed_commands": commands}
    admin.post(f"{page}change/", form)
    shown = admin.get(f"{page}change/").context["adminform"].form["allowed_commands"].value()
    assert admin.post(f"{page}change/", form | {"allowed_commands": shown}).status_code == 302

    machine = fleet.find("")
    assert (machine.name, machine.folders()) == ("B", ["D:\\日志"])
    assert machine.commands() == [["C:\\Program Files\\app.exe", "--say", "it's #1"], ["ipconfig", "/all"]]
    assert not Machine.server().is_default
    history = admin.get(f"{page}history/").text
    assert "D:\\日志" in history
    assert "root" in history


def test_a_mistake_in_the_form_is_named(machines, admin):
    page = f"/admin/skills/machine/{Machine.server().pk}/change/"
    for field, value, cause in [
        ("allowed_folders", "logs", "logs is not a full path"),
        ("allowed_commands", "echo 'x", "A quote is not closed"),
        ("allowed_commands", "ps ax | grep java", "pipes and redirections do not work"),
        ("aliases", "测试 机", "already means machine B"),
        ("name", "b", "already means machine B"),
        ("is_default", "", "Make another machine the default"),
    ]:
        form = {"name": "server", "is_enabled": "on", "is_default": "on", field: value}
        assert cause in admin.post(page, form).context["adminform"].form.errors[field][0]


def test_no_permission_short_of_an_admins_opens_the_page(client, db):
    clerk = UserFactory(is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__endswith="_machine"))
    client.force_login(clerk)
    assert client.post(f"/admin/skills/machine/{Machine.server().pk}/change/", {"name": "x"}).status_code == 403
