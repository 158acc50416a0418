from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone, translation

from connectors.faults import for_the_reader
from connectors.models import ModelCall
from facts.models import InboxEntry, Source
from outreach.models import Message
from people.directory import resolve_person_by_channel
from people.identity import ensure_person
from people.models import Change, Policy
from qinghai.intake import receive_feishu_event
from stages.heartbeats import beat
from stages.models import Heartbeat
from tests.console.helpers import asked, overdue, queries_for, text_of
from tests.factories import PersonFactory
from tests.waiting import wait


def health(admin):
    return text_of(admin.get("/health/"))


def left_in_doubt(world):
    """Feishu takes a card without saying so, and is then out of reach until its key has lapsed."""
    overdue(world)
    world.feishu.lose_next_reply()
    wait(world, minutes=10)
    world.feishu.down()
    wait(world, minutes=70)
    world.feishu.up()
    wait(world, minutes=10)
    return Message.objects.get(status="unknown")


def test_a_beat_is_written_only_when_it_is_news(world, django_assert_num_queries):
    start = timezone.now()
    beat("listener")
    wait(world, seconds=19)
    with django_assert_num_queries(1):
        beat("listener")
    wait(world, seconds=1)
    beat("listener")
    assert Heartbeat.objects.values_list("seen_at", "changed_at").get() == (timezone.now(), start)

    beat("listener", is_up=False)
    assert Heartbeat.objects.values_list("is_up", "changed_at").get() == (False, timezone.now())


def test_heartbeats_show_running_down_and_silent(world, admin):
    beat("scheduler")
    beat("listener", is_up=False, detail="connection refused")
    page = health(admin)

    assert "Scheduler Running" in page
    assert "Feishu listener Down since 16 Mar 09:00" in page
    assert "connection refused" in page
    assert "Scan Has not run yet" in page
    wait(world, minutes=5)
    assert "Scheduler Silent for 5 minutes" in health(admin)


def test_a_new_install_says_what_is_not_set_up(admin):
    page = health(admin)

    assert "Feishu app Not set up" in page
    assert "Language model Not set up" in page
    assert "No message, fact or concern is stuck." in page


def test_a_new_install_has_a_checklist_that_ticks_itself_off(admin, hr):
    assert text_of(hr.get("/outreach/")).count("To do") == 6
    admin.post("/health/look_ahead/")
    policy = Policy.current()
    assert (policy.notice_quiet, policy.notice_danger, str(policy.brief_at)) == (True, True, "09:30:00")
    assert health(admin).count("To do") == 5
    assert "/admin/" not in hr.get("/outreach/").text
    PersonFactory(org_level="boss").channel_bindings.create(channel_id="ou_boss")
    ensure_person("feishu", "ou_stranger")
    assert health(admin).count("To do") == 5

    zhang = PersonFactory(display_name="张三")
    assert (
        "Add your people ✓ Done Bind their accounts Colleagues with no account, to whom Qinghai cannot write: 1."
        in health(admin)
    )
    assert list(admin.get("/admin/people/person/?unbound=yes").context["cl"].result_list) == [zhang]
    zhang.channel_bindings.create(channel_id="ou_zhang")
    assert "Bind their accounts ✓ Done" in health(admin)


def test_going_live_takes_a_confirmation(world, admin):
    world.policy(mode="draft")
    Policy.history.all().delete()
    overdue(world)
    assert "Messages waiting their turn: 1. The first is due 16 Mar 09:10." in text_of(admin.get("/health/drafts/"))
    wait(world, minutes=15)
    beat("listener")
    assert health(admin).count("To do") == 1

    asking = text_of(admin.post("/health/mode/", {"mode": "live"}, follow=True))
    assert "Drafts so far: 1. People they are for: 1." in asking
    assert admin.post("/health/mode/", {"mode": "junk"}).status_code == 400
    assert (Policy.current().mode, Change.objects.exists()) == ("draft", False)

    admin.post("/health/mode/", {"mode": "live", "confirmed": "yes"})
    wait(world, minutes=15)
    assert [line.kind for line in world.transcript()] == ["ask"]
    assert not any(each in health(admin) for each in ("Getting started", "Drafts to read"))
    admin.post("/health/mode/", {"mode": "paused"})
    assert Policy.current().mode == "paused"


def test_every_draft_can_be_read_at_a_fixed_cost(admin):
    def draft(text, **fields):
        Message.objects.create(recipient=PersonFactory(), status="draft", lane="ordinary", text=text, **fields)

    draft("the first")
    health(admin)
    costs = {address: queries_for(admin, address) for address in ("/health/", "/health/drafts/")}
    for number in range(25):
        draft(f"draft {number}")
    draft("about silence", is_private=True)

    assert {address: queries_for(admin, address) for address in costs} == costs
    assert "about silence" not in text_of(admin.get("/health/drafts/"))
    assert "the first" in text_of(admin.get("/health/drafts/?page=2"))


def test_spending_is_shown_by_day_and_purpose(world, admin):
    # The second is at 00:00 in Beijing, which is still the day before in UTC.
    for hours_ago, purpose in [(0, "compose"), (9, "compose"), (0, "read"), (10, "read"), (24 * 20, "long ago")]:
        at = timezone.now() - timedelta(hours=hours_ago)
        ModelCall.objects.create(purpose=purpose, tokens_in=100, tokens_out=10, duration=timedelta(), called_at=at)

    assert health(admin).endswith("16 Mar 330 compose 2 calls 220 read 1 call 110 15 Mar 110 read 1 call 110")


def test_drafts_can_be_read(world, admin):
    world.policy(mode="draft")
    asked(world)

    assert Message.objects.get().sections.get().wording in health(admin).split("Drafts to read")[1]


def test_a_message_waiting_for_the_model_can_go_plainly(world, model, admin):
    asked(world)
    calls = len(model.requests)

    assert "500" in health(admin).split("Waiting for the model")[1]
    assert len(model.requests) == calls
    admin.post(f"/health/messages/{Message.objects.get().pk}/send_plainly/")
    world.settle()
    assert [line.kind for line in world.transcript()] == ["ask"]


def test_messages_that_feishu_has_not_taken_show_why(world, admin):
    world.feishu.refuse("ou_zhao")
    asked(world, owner="zhao")
    world.feishu.down()
    asked(world, "T2")
    waiting, refused = health(admin).split("Waiting for Feishu")[1].split("Refused by Feishu")

    assert Message.objects.get(recipient="zhang").error in waiting
    assert "230013" in refused
    for message in Message.objects.all():
        admin.post(f"/health/messages/{message.pk}/acknowledge/")
    assert "Refused by Feishu" not in health(admin)
    assert Message.objects.get(acknowledged_at__isnull=False).status == "failed"


@pytest.mark.parametrize(("remedy", "cards"), [("mark_arrived", 1), ("send_again", 2)])
def test_an_unknown_message_is_settled_once(world, admin, remedy, cards):
    address = f"/health/messages/{left_in_doubt(world).pk}/{remedy}/"

    assert address in admin.get("/health/").text
    assert "Done for 1 message." in text_of(admin.post(address, follow=True))
    assert "left as it is" in text_of(admin.post(address, follow=True))
    wait(world, minutes=15)
    assert len(world.transcript()) == cards


def test_a_fact_we_gave_up_on_can_be_tried_again(world, admin):
    receive_feishu_event(world.feishu.message_event("ou_zhang", "你好"))
    InboxEntry.objects.update(due_at=None, failures=5, error="KeyError('boom')")

    assert "KeyError('boom')" in health(admin)
    admin.post(f"/health/facts/{InboxEntry.objects.get().pk}/try_again/")
    world.settle()
    assert [line.kind for line in world.transcript()] == ["reply"]


def test_a_stranger_who_wrote_can_be_bound_to_someone_who_has_no_account(world, admin):
    resolve_person_by_channel("feishu", "ou_wang").channel_bindings.get().delete()
    receive_feishu_event(world.feishu.message_event("ou_new", "你好"))
    binding = {"channel": "feishu", "channel_id": "ou_new"}

    assert "ou_new" in text_of(admin.post("/health/bind/", binding | {"person": "zhang"}, follow=True))
    assert "ou_new" not in text_of(admin.post("/health/bind/", binding | {"person": "wang"}, follow=True))
    assert resolve_person_by_channel("feishu", "ou_new").pk == "wang"
    assert "now bound to 王五" in text_of(admin.post("/health/bind/", binding | {"person": "wang"}, follow=True))
    assert "bound to 王五 meanwhile" in text_of(admin.post("/health/bind/", binding | {"person": "sun"}, follow=True))


def test_stalled_concerns_are_listed(world, admin):
    overdue(world)
    wait(world, days=4)

    assert "任务T1" in health(admin).split("Stalled concerns")[1]


@pytest.mark.parametrize(
    ("day", "warned"), [((2026, 3, 1), []), ((2090, 11, 30), [2090]), ((2090, 12, 1), [2090, 2091])]
)
def test_years_with_no_holiday_notice_are_warned_of(login, day, warned):
    with time_machine.travel(datetime(*day, tzinfo=UTC).timestamp()):
        page = health(login(is_superuser=True))

    assert [year for year in (2026, 2027, 2090, 2091) if f"holiday notice for {year}" in page] == warned


def test_a_wrong_secret_is_not_shown_as_set_up(world, admin, settings):
    settings.FEISHU_APP_SECRET = "wrong"
    assert "Feishu app Not tried yet" in health(admin)
    asked(world)
    assert "Feishu app Refused by Feishu" in health(admin)

    settings.FEISHU_APP_SECRET = world.feishu.app_secret
    assert "Feishu app Not tried yet" in health(admin)
    wait(world, minutes=10)
    assert "Feishu app Set up" in health(admin)


def test_a_failed_source_says_why_in_the_readers_language_and_can_be_tried_again(world, admin, settings):
    source = Source.objects.create(name="通讯录", kind="directory", poll_minutes=600)
    world.feishu.down()
    world.settle()

    assert "Next try: 16 Mar 19:00" in health(admin)
    assert "The connection was refused, or broke off." in health(admin)
    settings.LANGUAGE_CODE = "zh-hans"
    for page in ("/health/", "/admin/facts/source/", f"/admin/facts/source/{source.pk}/change/"):
        assert "连接被拒绝或中断" in text_of(admin.get(page))
    admin.post(f"/health/sources/{source.pk}/try_again/")
    assert Source.objects.get().due_at == timezone.now()


def test_a_stored_fault_is_said_again_with_its_parts():
    with translation.override("zh-hans"):
        message = translation.gettext("The table has no column %(missing)s. Those that the app can see are: %(found)s.")
        assert for_the_reader("The app lacks a scope (99991672: denied)") == "应用缺少权限范围 (99991672: denied)"
    with translation.override("en"):
        assert for_the_reader(message % {"missing": "“截止”", "found": "“状态”"}) == (
            "The table has no column “截止”. Those that the app can see are: “状态”."
        )
        assert for_the_reader("No answer from Feishu: HTTPSConnectionPool(host='x'): Read") == "No answer from Feishu"
        assert for_the_reader("100% 不认识") == "100% 不认识"


def test_feishu_is_asked_who_a_stranger_is(world, admin):
    world.feishu.directory.put_user("ou_new", "钱七", "0")
    for open_id in ("ou_new", "ou_hidden"):
        receive_feishu_event(world.feishu.message_event(open_id, "你好"))

    page = text_of(admin.post("/health/strangers/names/", follow=True))

    assert "钱七 ou_new" in page
    assert "only within the app's contact range" in page
