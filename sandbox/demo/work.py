"""Overdue tasks for whomever the visitor chooses to be."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from console.api.serializers import save_item
from facts.models import WorkItem
from people.models import Person

PREFIX = "TASK-"
TITLES = {
    "研发部": [
        "订单详情页改版",
        "修复登录页偶发白屏",
        "补齐订单服务的监控告警",
        "灰度发布方案评审",
        "升级消息推送组件",
    ],
    "市场部": ["新品发布会物料定稿", "客户访谈纪要整理", "下月投放预算表", "官网首页文案改版"],
    "财务部": ["上月差旅报销复核", "应收账款账龄表", "供应商付款计划", "年度预算初稿"],
}
OTHER_TITLES = ["确认下季度经营目标", "审阅重点客户续约方案", "董事会汇报材料定稿"]


def has_had_a_task(person: Person) -> bool:
    return person.items.filter(pk__startswith=PREFIX).exists()


@transaction.atomic
def give_overdue_task(person: Person) -> None:
    given = WorkItem.objects.filter(pk__startswith=PREFIX)
    titles = TITLES.get(str(person.department), OTHER_TITLES)
    fields = {
        "title": titles[given.filter(owner__department=person.department).count() % len(titles)],
        "owner": person.pk,
        "due": (timezone.localdate() - timedelta(days=1)).isoformat() + "T18:00:00+08:00",
    }
    save_item(f"{PREFIX}{given.count() + 1}", fields, source="demo")
