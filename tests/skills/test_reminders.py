"""Reminders, which need neither a model nor a skill role, and schedules that post to a group."""

from datetime import timedelta

import pytest

from people.worktime import WorkingTime
from skills.builtin.schedule.rules import understand
from skills.kit import SkillError
from skills.models import Request
from skills.models.schedules import Schedule
from skills.schedules.phrases import read
from skills.schedules.reminders import subject_of
from tests.skills.chatting import agent, allow, ask, heard, shortcut, tap
from tests.story import at, cards

NOW, HOURS, GROUP = at("16 10:00"), WorkingTime(), "oc_team"


@pytest.fixture
def world(world):
    world.scan_interval = timedelta(days=30)
    return world


@pytest.mark.parametrize(
    ("said", "when", "subject"),
    [
        ("下午3点开会，提前20分钟提醒我", "16 14:40", "15:00 开会"),
        ("明天下午3点的会，提前半小时提醒我一下", "17 14:30", "15:00 的会"),
        ("提醒我下午3点开会，提前1小时10分钟", "16 13:50", "15:00 开会"),
        ("下午3点前20分钟提醒我开会", "16 14:40", "15:00 开会"),
        ("周五下午3点评审，提前一天提醒我", "19 15:00", "03-20 15:00 评审"),
        ("每周五下午3点周会，提前十分钟提醒我", "20 14:50", "15:00 周会"),
        ("一点五小时后提醒我", "16 11:30", ""),
        ("1.5小时后提醒我取快递", "16 11:30", "取快递"),
        ("1小时50分钟后提醒我取快递", "16 11:50", "取快递"),
        ("半个钟后提醒我取快递", "16 10:30", "取快递"),
        ("两个钟后提醒我取快递", "16 12:00", "取快递"),
        ("三天后下午三点提醒我交周报", "19 15:00", "交周报"),
        ("两周后上午10点提醒我续费", "30 10:00", "续费"),
        ("提醒我明天上午9点半交周报", "17 09:30", "交周报"),
        ("下午2点提醒我提前20分钟出门", "16 14:00", "提前20分钟出门"),
        ("下午2点提醒我，3点要开会", "16 14:00", "3点要开会"),
        ("下午3点开会，记得提醒我，谢谢", "16 15:00", "开会"),
        ("下午3点提醒我把周报发到群里", "16 15:00", "把周报发到群里"),
        ("Remind me in 1 hour 50 minutes to call Li", "16 11:50", "call Li"),
        ("remind me to call Li at 3pm tomorrow", "17 15:00", "call Li"),
        ("remind me at 3pm on Friday to call Li", "20 15:00", "call Li"),
        ("remind me to call Li tomorrow at 3pm", "17 15:00", "call Li"),
        ("tomorrow at 3pm review, remind me 20 minutes before", "17 14:40", "15:00 review"),
    ],
)
def test_the_whole_of_a_time_is_read(said, when, subject):
    rhythm, request = read(said, NOW, HOURS)

    assert (rhythm.next_run(NOW, HOURS), subject_of(request)) == (at(when), subject)
    assert understand(said, None) == ("create_schedule", {"text": said})


@pytest.mark.parametrize(
    "said",
    [
        *(
            "下午3点开会，提前提醒我",
            "下午3点开会，2点半提醒我",
            "下午3点开会，提前两三分钟提醒我",
            "下午3点开会，会前提醒我",
        ),
        *("明天下午3点开会，当天早上提醒我", "提醒我下午3点开会，提前一点", "上午10点10分开会，提前20分钟提醒我"),
        *(
            "一点二五小时后提醒我",
            "两三个小时后提醒我",
            "1天3小时后提醒我",
            "3点多提醒我",
            "下午3点后提醒我",
            "明天提醒我交周报",
        ),
        *(
            "下午3点纽约时间提醒我开会",
            "提醒我交周报",
            "每天0点10分发版，提前半小时提醒我",
            "remind me at 3pm EST to call",
        ),
        *(
            "remind me at 3pm on Friday next month to call",
            "remind me at 3pm to call Li tomorrow",
            "提醒我3点开会，明天",
        ),
    ],
)
def test_part_of_a_time_is_never_acted_on(said):
    with pytest.raises(SkillError):
        read(said, NOW, HOURS)


@pytest.mark.parametrize(
    "said", ["谢谢你提醒我", "明天不用提醒我了", "今天为什么提醒我", "下午3点他会提醒我", "还没做完，3点提醒我"]
)
def test_talk_of_reminding_sets_nothing_up(said):
    assert understand(said, None) is None


@pytest.mark.parametrize("request_", ["查一下磁盘，满了就提醒我", "让王五提醒我", "/send 王五 记得提醒我"])
def test_what_needs_more_than_saying_back_is_no_reminder(request_):
    assert subject_of(request_) is None


def test_anyone_can_set_list_and_cancel_a_reminder_with_no_model(world):
    assert "14:40" in ask(world, "zhang", "下午3点开会，提前20分钟提醒我")
    ask(world, "zhang", "/remind 每个工作日 18 点 写日报")
    assert "写日报" in ask(world, "zhang", "我的提醒")
    assert "管理员" in ask(world, "zhang", "/schedule 每天 9 点 /status")

    assert heard(world, "zhang", lambda: world.run_until(at("16 14:39"))) == ""
    assert heard(world, "zhang", lambda: world.run_until(at("16 18:00"))) == "提醒：15:00 开会\n提醒：写日报"
    assert "已取消" in ask(world, "zhang", "取消写日报的提醒")
    assert heard(world, "zhang", lambda: world.run_until(at("18 09:00"))) == ""


def test_a_reminder_is_set_while_a_card_is_open(world):
    world.item("T1", title="接口文档", owner="zhang", due="2026-03-12")
    world.run_until(at("16 12:30"))
    assert len(cards(world, "zhang")) == 1

    assert "14:40" in ask(world, "zhang", "下午3点开会，提前20分钟提醒我")


def test_a_due_reminder_does_not_ask_the_model(world, model):
    allow(world, "lead")
    ask(world, "lead", "/schedule 10 点 提醒我交周报")

    assert heard(world, "lead", lambda: world.run_until(at("16 10:00"))) == "提醒：交周报"
    assert model.requests == []


def test_a_reminder_of_ones_own_work_brings_the_list(world):
    world.item("T1", title="接口文档", owner="zhang", due="2026-06-01")
    ask(world, "zhang", "10点提醒我我有什么待办")

    assert "接口文档" in heard(world, "zhang", lambda: world.run_until(at("16 10:00")))


@pytest.mark.parametrize(("passed_on", "count"), [("下午3点提醒我", 0), ("下午3点开会，提前20分钟提醒我", 1)])
def test_a_time_that_the_model_cut_short_needs_confirming(world, model, passed_on, count):
    allow(world, "lead")
    model.script = agent(shortcut("set_reminder", text=passed_on), "好的。")

    ask(world, "lead", "下午3点开会，提前20分钟提醒我")

    assert Schedule.objects.count() == count


def posted(world, action):
    before = len(world.feishu.chat(GROUP))
    action()
    return [each.text or world.feishu.file_of(each).name for each in world.feishu.chat(GROUP)[before:]]


def test_a_group_is_reminded_on_working_days_once_its_owner_has_confirmed(world):
    allow(world, "lead")
    world.say_in_group("lead", GROUP, "@清海 每天17点提醒大家写日报")
    assert "群里的每个人" in cards(world, "lead")[-1].text
    assert not Schedule.objects.exists()
    tap(world, "lead")

    assert posted(world, lambda: world.run_until(at("23 09:00"))) == ["李雷请我提醒：写日报"] * 5


def test_a_commands_result_and_files_are_posted_and_its_failure_is_not(world, model, settings, tmp_path):
    allow(world, "lead")
    settings.QINGHAI_SKILL_PATHS = [tmp_path]
    (tmp_path / "sales").mkdir()
    (tmp_path / "sales/skill.md").write_text("---\ndescription: Sales.\n---\n")
    code = tmp_path / "sales/implementation.py"
    code.write_text(
        "from pathlib import Path\nfrom skills.kit import Result\n"
        "def run():\n    Path('a.csv').write_text('1')\n    return Result('total 7', [Path('a.csv')])"
    )
    world.say_in_group("lead", GROUP, "@清海 /groupschedule 每天 10 点 /sales")
    tap(world, "lead")

    assert sorted(posted(world, lambda: world.run_until(at("16 10:01")))) == ["a.csv", "李雷设置的定时任务：\ntotal 7"]
    code.write_text("from skills.kit import SkillError\ndef run():\n    raise SkillError('no password')")
    assert "no password" not in str(posted(world, lambda: world.run_until(at("17 10:01"))))
    assert cards(world, "lead")[-1].text == "no password"
    assert model.requests == []


def test_a_sentence_is_posted_without_the_model_and_goes_to_its_owner_if_the_group_refuses(world, model):
    allow(world, "lead")
    world.item("T1", title="接口文档", owner="lead", due="2026-06-01")
    world.say_in_group("lead", GROUP, "@清海 /schedule 每天 10 点把我的待办发到群里")
    tap(world, "lead")

    assert "接口文档" in posted(world, lambda: world.run_until(at("16 10:01")))[0]
    world.feishu.refuse(GROUP, 230002)

    assert "接口文档" in heard(world, "lead", lambda: world.run_until(at("17 11:00")))
    assert model.requests == []


@pytest.mark.slow
def test_what_a_group_should_not_get_is_refused(world):
    allow(world, "lead")
    assert "在那个群里" in ask(world, "lead", "每天17点提醒大家写日报")
    for person, text, cause in [
        ("lead", "每天凌晨3点提醒大家写日报", "工作时间"),
        ("lead", "/groupschedule 每天10点 写一首诗", "命令的结果"),
        ("lead", "/groupschedule 每天10点 /memories", "不会发到群里"),
        ("lead", "/groupschedule 每天10点 /search_chat 报价", "不会发到群里"),
        ("lead", "/groupschedule 每天10点 你记得我什么", "不会发到群里"),
        ("zhang", "每天17点提醒大家写日报", "管理员"),
    ]:
        world.run_until(at("16 09:00") + timedelta(minutes=Request.objects.count()))
        world.say_in_group(person, GROUP, f"@清海 {text}")
        assert cause in cards(world, person)[-1].text
    assert not Schedule.objects.exists()
