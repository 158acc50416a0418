from dataclasses import replace
from datetime import time
from zoneinfo import ZoneInfo

import pytest

from people.worktime import WorkingTime
from skills.builtin.schedule.rules import understand
from skills.kit import SkillError
from skills.schedules.phrases import read
from tests.story import at

NOW, HOURS = at("16 10:00"), WorkingTime()
SKIPPING = "（休息日和请假时跳过）"


@pytest.mark.parametrize(
    ("said", "understood", "first"),
    [
        ("每周五 17 点", "每星期五 17:00", "03-20 17:00"),
        ("每周五17点", "每星期五 17:00", "03-20 17:00"),
        ("请帮我每个星期五，下午五点半左右", "每星期五 17:30", "03-20 17:30"),
        ("每周５ １７：０５，", "每星期五 17:05", "03-20 17:05"),
        ("每周五十七点", "每星期五 17:00", "03-20 17:00"),
        ("每周一三点", "每星期一 15:00", "03-16 15:00"),
        ("每周一三五十点", "每星期一、星期三、星期五 10:00", "03-18 10:00"),
        ("每周二和周四早上 8 点", "每星期二、星期四 08:00", "03-17 08:00"),
        ("每周五到周一晚上9点", "每星期一、星期五、星期六、星期日 21:00", "03-16 21:00"),
        ("每礼拜天中午", "每星期日 12:00", "03-22 12:00"),
        ("每周一一早", "每星期一 09:00", "03-23 09:00"),
        ("每天早上", "每天 09:00", "03-17 09:00"),
        ("每天 8:30 ", "每天 08:30", "03-17 08:30"),
        ("每天0点", "每天 00:00", "03-17 00:00"),
        ("每晚十点", "每天 22:00", "03-16 22:00"),
        ("每天9点十五", "每天 09:15", "03-17 09:15"),
        ("每个工作日下班前", "每个工作日 19:00", "03-16 19:00"),
        ("每天（节假日除外）9点", "每个工作日 09:00", "03-17 09:00"),
        ("每周一9点，跳过节假日，", "每星期一 09:00" + SKIPPING, "03-23 09:00"),
        ("每月 1 号 9 点", "每月 1 号 09:00", "04-01 09:00"),
        ("每个月1号和十五号上午", "每月 1 号、 15 号 09:00", "04-01 09:00"),
        ("每月底17点", "每月最后一天 17:00", "03-31 17:00"),
        ("每月第一个工作日10点", "每月第一个工作日 10:00", "04-01 10:00"),
        ("明天下午 3 点", "仅一次，2026-03-17 15:00", "03-17 15:00"),
        ("明天 8:30 ", "仅一次，2026-03-17 08:30", "03-17 08:30"),
        ("周五 3 点", "仅一次，2026-03-20 15:00", "03-20 15:00"),
        ("每天早上大概 8 点", "每天 08:00", "03-17 08:00"),
        ("every day at 8:30 p.m. ", "每天 20:30", "03-16 20:30"),
        ("半小时后", "仅一次，2026-03-16 10:30", "03-16 10:30"),
        ("Every Tuesday and Friday at 5pm, ", "每星期二、星期五 17:00", "03-17 17:00"),
        ("every morning at 8:15 ", "每天 08:15", "03-17 08:15"),
        ("every weekday at noon ", "每个工作日 12:00", "03-16 12:00"),
        ("on the 1st of every month at 9am ", "每月 1 号 09:00", "04-01 09:00"),
    ],
)
def test_the_time_is_read_and_the_request_is_kept_as_written(said, understood, first):
    rhythm, request = read(said + "发我 Ｑ１ 报表", NOW, HOURS)

    assert (str(rhythm), request) == (understood, "发我 Ｑ１ 报表")
    assert f"{rhythm.next_run(NOW, HOURS).astimezone(HOURS.zone):%m-%d %H:%M}" == first


@pytest.mark.parametrize(
    "request_", ["10月的报表发我", " 20 台机器的状态", "一定提醒我", "/tail_log /a.log lines=50", "前一天的数据"]
)
def test_the_start_of_a_request_is_not_taken_for_part_of_the_time(request_):
    rhythm, request = read("每天9点" + request_, NOW, HOURS)

    assert (rhythm.at, request) == (time(9), request_.strip())


@pytest.mark.parametrize(
    ("said", "question"),
    [
        *(
            (said, "具体几点")
            for said in ("每周五", "每天下午", "每天8点", "每天早上25点", "每周一二十点", "每周五晚上12点")
        ),
        *((said, "具体哪一天") for said in ("每周", "每月9点", "每月32号9点")),
        *((said, "每天最多执行一次") for said in ("每小时", "每两周周五9点", "每隔5分钟", "有空的时候", "")),
        *(
            (said, "具体几点")
            for said in ("每天9点过5分", "每天九点零五", "每天下班前半小时", "每天 9点 PM ", "周一 9 点")
        ),
        *((said, "具体几点") for said in ("每天早上7.30", "每天早上8", "每天早上六七点", "every morning at 8 ")),
        ("every day at 9:00 in the evening ", "具体几点"),
        ("每天9点和17点", "每天只能有一个时间"),
        ("请 " * 60 + "每周一" + " 一" * 60, "具体几点"),
        ("今天上午8点", "已经过去了"),
    ],
)
def test_what_is_vague_is_asked_about(said, question):
    with pytest.raises(SkillError, match=question):
        read(said + "发我报表", NOW, HOURS)


@pytest.mark.parametrize(
    "tail", ["，周末除外", "，放假不发", "，周末和节假日就不用发了", "（假期除外），谢谢", " except on weekends"]
)
def test_days_off_are_left_out_however_that_is_said(tail):
    rhythm, request = read("每天9点发我报表" + tail, NOW, HOURS)

    assert (str(rhythm), request) == ("每个工作日 09:00", "发我报表")


@pytest.mark.parametrize(
    "tail", ["，节假日顺延", "，周五不用", "，直到月底", "，持续一周", "，下午5点也发一次", " except Fridays"]
)
def test_a_condition_that_would_not_be_kept_is_refused(tail):
    with pytest.raises(SkillError, match="其他条件"):
        read("每天9点发我报表" + tail, NOW, HOURS)


@pytest.mark.parametrize(
    "request_",
    ["发我报表，退货除外", "提醒我，周五不用交周报", "提醒我10点开会", "查一下，连续 3 天没动的任务", "10月的报表发我"],
)
def test_a_request_may_speak_of_times_and_exceptions_itself(request_):
    assert read("每天早上" + request_, NOW, HOURS)[1] == request_


@pytest.mark.parametrize(
    ("said", "hours", "start", "expected"),
    [
        ("每月30号9点", HOURS, NOW.replace(month=2), "02-28 09:00"),
        ("每月第一个工作日9点", HOURS, NOW.replace(month=9), "10-08 09:00"),
        ("每月最后一个工作日9点", HOURS, NOW.replace(month=5), "05-29 09:00"),
        ("每周一9点，节假日除外", HOURS, at("31 10:00"), "04-13 09:00"),
        ("每个工作日9点", HOURS, NOW.replace(month=5, day=8), "05-09 09:00"),
        ("每天早上", replace(HOURS, start=time(10, 30)), NOW, "03-16 10:30"),
        ("每天9点", replace(HOURS, zone=ZoneInfo("Europe/Berlin")), at("28 20:00"), "03-29 15:00"),
    ],
    ids=["short month", "National Day", "weekend", "Qingming", "make-up Saturday", "own hours", "summer time"],
)
def test_the_next_run_follows_the_calendar_and_the_zone(said, hours, start, expected):
    rhythm, _ = read(said + "发我报表", start, hours)

    assert f"{rhythm.next_run(start, hours).astimezone(HOURS.zone):%m-%d %H:%M}" == expected


@pytest.mark.parametrize(
    ("text", "shortcut"),
    [
        ("每天早上告诉我组里卡住的事", "create_schedule"),
        ("每周五 17 点把销售报表发给我", "create_schedule"),
        ("我有哪些定时任务？", "list_schedules"),
        ("取消销售报表的定时任务", "cancel_schedule"),
        ("每天九点我都会更新进度", None),
        ("每周五他都会发给我", None),
        ("每天都在推进", None),
        ("明天下午 3 点给你", None),
        ("取消会议", None),
    ],
)
def test_without_a_model_only_plain_requests_are_taken(text, shortcut):
    assert (understand(text, None) or [None])[0] == shortcut
