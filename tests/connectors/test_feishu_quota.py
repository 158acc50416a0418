from contextlib import suppress

import pytest
from django.urls import reverse

from connectors.errors import BadContent, ServiceError, TryLater, Unreachable
from connectors.feishu import files
from connectors.feishu.client import send
from connectors.feishu.usage import calls_this_month
from facts.models import Source
from outreach.models import Message
from sandbox.feishu.web import _encoded
from tests.story import at, overdue


def test_contacts_and_refused_calls_cost_nothing_even_when_the_budget_is_spent(world, settings):
    settings.FEISHU_MONTHLY_POLLS = 0
    world.feishu.directory.put_user("ou_zhang", "张三")
    Source.objects.create(name="通讯录", kind="directory")
    world.settle()
    assert Source.objects.get().is_fresh
    world.feishu.refuse("ou_wang")
    for who in ("ou_wang", "ou_zhang"):
        with suppress(ServiceError):
            send(who, "text", {"text": "你好"}, who)
    assert (calls_this_month(is_polling=True), calls_this_month(is_polling=False)) == (0, 1)


def test_a_small_budget_slows_the_polls_to_last_the_month_and_health_says_so(world, settings, client, admin_user):
    settings.FEISHU_MONTHLY_POLLS, settings.LANGUAGE_CODE = 100, "en"
    Source.objects.create(name="支付", kind="task_list", address=world.feishu.tasks.add_list("支付"))
    world.run_until(at("31 23:00"))
    source = Source.objects.get()
    assert (source.is_fresh, source.last_error) == (True, "")
    assert 80 < calls_this_month(is_polling=True) < 100
    client.force_login(admin_user)
    page = client.get(reverse("health"))
    assert calls_this_month(is_polling=True) <= page.context["quota"].forecast <= 100
    assert "支付: every" in page.text


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        *((400, code, BadContent) for code in (234006, 234011, 234039, 230999)),
        (400, 99992356, Unreachable),
        *((400, code, TryLater) for code in (232096, 11233, 99991661, 99991400)),
        *((status, 1, TryLater) for status in (401, 403, 429)),
    ],
)
def test_only_a_refusal_that_can_pass_is_tried_again(feishu, status, code, kind):
    feishu.answer_next("messages", {"code": code, "msg": "no"}, status)
    with pytest.raises(kind):
        send("ou_zhang", "text", {"text": "你好"}, "key")


def test_a_message_that_is_always_refused_ends_with_an_admin(world):
    world.feishu.refuse("ou_zhang", 230999)
    overdue(world)
    world.run_until(at("16 13:00"))
    assert Message.objects.get().status == Message.Status.FAILED


@pytest.mark.parametrize("data", [b"[1, 2]", b'\xef\xbb\xbf{"a": 1}', b'{"code": 7}', b"{broken", b"\xff\xfe"])
def test_a_file_is_downloaded_as_it_is_whatever_its_type_says(feishu, monkeypatch, data):
    key = feishu.keep_file("data.json", data)
    monkeypatch.setattr(
        "sandbox.feishu.web._encoded", lambda body, usual=_encoded: ("application/json", usual(body)[1])
    )
    assert files.download("om_1", key, is_image=False) == data
