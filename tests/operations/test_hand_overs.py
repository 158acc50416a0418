"""The source goes on naming a leaver after their work is handed over, and after they are erased."""

import io

import pytest
from django.core.management import call_command

from facts.models import Account, Source, TrackerColumns, WorkItem
from facts.sources.polling import poll
from outreach.leavers import hand_over
from people.models import Person
from sandbox.gitlab import GitLabStandIn
from tests.story import at, change


@pytest.fixture
def bitable(world):
    table = world.feishu.bitable.add_table(
        {"事项": "text", "负责人": "people", "截止": "date", "状态": ["进行中", "已完成", "已取消"]}
    )
    source = Source.objects.create(name="表", kind="bitable", address=table.link)
    TrackerColumns.objects.create(source=source, title="事项", owner="负责人", due="截止", status="状态")
    table.add({"事项": "对账", "负责人": ["ou_zhang"], "截止": at("20 00:00").date(), "状态": "进行中"})


@pytest.fixture
def task_list(world, monkeypatch):
    monkeypatch.setattr("connectors.feishu.tasks.SECONDS_BETWEEN_DETAILS", 0)
    Source.objects.create(name="清单", kind="task_list", address=world.feishu.tasks.add_list("支付"))
    world.feishu.tasks.add_task("支付", "对账", "ou_zhang", due=at("20 10:00"))


@pytest.fixture
def gitlab(world, settings):
    with GitLabStandIn() as standin:
        settings.GITLAB_BASE_URL, settings.GITLAB_TOKEN = standin.base_url, standin.token
        Account.objects.create(username="zhang", person_id="zhang")
        Source.objects.create(name="后端", kind="gitlab", address="shop/backend")
        standin.issue(12, title="对账", assignees=["zhang"])
        yield


@pytest.mark.parametrize("tracker", ["bitable", "task_list", "gitlab"])
def test_the_successor_keeps_the_work_and_the_name_does_not_come_back(world, request, tracker):
    request.getfixturevalue(tracker)
    poll(Source.objects.get())
    assert Source.objects.get().last_error == ""
    change(world, "zhang", status="left")
    leaver, successor = Person.objects.get(pk="zhang"), Person.objects.get(pk="wang")
    hand_over(leaver, WorkItem.objects.get(owner=leaver).pk, successor, source="hand-over:root")
    before = WorkItem.objects.values("owner", "waiting_since", "revision").get()

    call_command("erase_person", "zhang", "--yes", stdout=io.StringIO())
    world.run_until(at("16 09:05"))
    poll(Source.objects.get())

    assert not Source.objects.get().last_error
    assert WorkItem.objects.values(*before).get() == before
    assert not Account.objects.filter(username__icontains="zhang").exists()
