"""The part of the demo's past that Qinghai finds by itself in GitLab and Feishu: one finding of each kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time

from django.test import override_settings
from django.utils import timezone

from facts.models import Source, TrackerColumns, WorkItem
from facts.models.awareness import MeetingNote
from facts.models.gitlab import GitLabUser
from qinghai.intake import receive_feishu_event
from sandbox.gitlab import GitLabStandIn
from sandbox.scenario import BEIJING
from sandbox.world import World

PROJECT, CHAT, FORM, TASK_LIST = "shop/backend", "oc_dev", "PURCHASE", "市场活动"
# Seldom, to keep start-up short. The story asks for a poll whenever it has changed something.
POLL_MINUTES = 3 * 24 * 60


@contextmanager
def gitlab_in_use() -> Iterator[GitLabStandIn]:
    with (
        GitLabStandIn(PROJECT) as gitlab,
        override_settings(GITLAB_BASE_URL=gitlab.base_url, GITLAB_TOKEN=gitlab.token),
    ):
        yield gitlab


class Findings:
    def __init__(self, world: World, gitlab: GitLabStandIn, days: list[date]) -> None:
        self.world, self.feishu, self.gitlab, self.days = world, world.feishu, gitlab, days
        self._moments = self._story()
        self._next = next(self._moments, None)

    def play_until(self, end: datetime) -> None:
        while self._next and self._next <= end:
            self.world.run_until(self._next)
            self._next = next(self._moments, None)

    def _story(self) -> Iterator[datetime]:
        """Each `yield` waits until that moment."""
        feishu, gitlab = self.feishu, self.gitlab

        yield self._at(10, "09:20")
        task_list = feishu.tasks.add_list(TASK_LIST)
        task = feishu.tasks.add_task(TASK_LIST, "经销商大会嘉宾名单", "ou_zhao", due=self._day(13))
        table = feishu.bitable.add_table(
            {"事项": "text", "负责人": "people", "截止": "date", "状态": ["进行中", "已完成"]}
        )
        row = table.add(
            {"事项": "门店导视系统改版", "负责人": ["ou_lin"], "截止": self._at(12, "00:00"), "状态": "进行中"}
        )
        gitlab.issue(128, title="退款单重复入账", assignees=["zhang"], due_date=self._day(10).isoformat())
        gitlab.merge_request(412, title="重构优惠券核销逻辑", author="zhang", reviewers=["li"])
        gitlab.issue(131, title="升级依赖库", assignees=["outsider"])
        feishu.approvals.add_form(FORM, "采购申请")
        feishu.approvals.submit(FORM, "purchase-77", "ou_he", "ou_zheng")
        feishu.groups.add(CHAT)
        self._connect(task_list, table.link)

        yield self._at(10, "15:00")
        self._say("liu", f"我{self._spoken(11)}下午把埋点方案发出来")
        self._say("he", "今晚谁去打球？")
        action_item = f"陈静：{self._spoken(12)}前提交兼容性测试清单"
        MeetingNote.objects.create(name="研发周会", held_at=timezone.now(), text=action_item)

        yield self._at(11, "11:40")
        feishu.approvals.decide("purchase-77", "ou_zheng", "APPROVED")
        gitlab.issue(128, state="closed")
        gitlab.pipeline(901, "failed", "liu", timezone.now())
        self._poll(Source.Kind.APPROVAL, Source.Kind.GITLAB)

        yield self._at(12, "09:10")
        gitlab.pipeline(902, "success", "liu", timezone.now())
        self._poll(Source.Kind.GITLAB)

        yield self._at(12, "13:30")
        self._say("liu", "埋点方案发出来了")
        gitlab.merge_request(412, state="merged")
        self._poll(Source.Kind.GITLAB)

        yield self._at(13, "15:00")
        table.change(row, {"状态": "已完成"}, by="ou_lin")
        self._poll(Source.Kind.BITABLE)
        self.world.press("chen", WorkItem.objects.get(owner="chen", is_confirmed=False).pk, "not_a_promise")

        yield self._at(14, "14:00")
        task.complete()
        self._poll(Source.Kind.TASK_LIST)

    def _connect(self, task_list: str, table: str) -> None:
        GitLabUser.objects.bulk_create(GitLabUser(username=each, person_id=each) for each in ("zhang", "li", "liu"))
        for kind, name, address in [
            (Source.Kind.GITLAB, "商城后端", PROJECT),
            (Source.Kind.TASK_LIST, TASK_LIST, task_list),
            (Source.Kind.BITABLE, "设计需求表", table),
            (Source.Kind.APPROVAL, "采购申请", FORM),
            (Source.Kind.CHAT, "研发大群", CHAT),
        ]:
            source = Source.objects.create(kind=kind, name=name, address=address, poll_minutes=POLL_MINUTES)
            if kind == Source.Kind.BITABLE:
                columns = {"title": "事项", "owner": "负责人", "due": "截止", "status": "状态", "cancelled_values": ""}
                TrackerColumns.objects.create(source=source, **columns)

    def _poll(self, *kinds: Source.Kind) -> None:
        Source.objects.filter(kind__in=kinds).update(due_at=timezone.now())

    def _say(self, person: str, text: str) -> None:
        receive_feishu_event(self.feishu.groups.say(CHAT, f"ou_{person}", text))

    def _day(self, number: int) -> date:
        return self.days[number - 1]

    def _spoken(self, number: int) -> str:
        return f"{self._day(number).month}月{self._day(number).day}号"

    def _at(self, day: int, clock: str) -> datetime:
        return datetime.combine(self._day(day), time.fromisoformat(clock), BEIJING)
