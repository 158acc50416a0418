"""A call inside a transaction would hold its locks while the other side works, and could not be rolled back."""

from datetime import date

import pytest
from django.db import connections

from facts.models import Source, WorkItem
from sandbox.loopback import QuietHandler
from tests.story import at, cards, speaking


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_no_network_call_is_made_inside_a_transaction(world, model, monkeypatch):
    ours, parse, calls = connections["default"], QuietHandler.parse_request, []

    def note(handler):
        is_parsed = parse(handler)
        calls.append((handler.command, handler.path.partition("?")[0], ours.in_atomic_block))
        return is_parsed

    monkeypatch.setattr(QuietHandler, "parse_request", note)
    model.script = speaking({"answers": [{"question": 0, "meaning": "blocked", "cause": "等证书"}]})
    world.feishu.tasks.add_task("支付", "对账", "ou_zhang", due=date(2026, 3, 13))
    Source.objects.create(
        name="支付", kind="task_list", address=world.feishu.tasks.add_list("支付"), is_written_to=True
    )
    world.feishu.lose_next_reply()
    world.run_until(at("16 13:00"))
    world.say("zhang", "证书还没下来")
    world.run_until(at("16 14:00"))
    world.press("lead", WorkItem.objects.get().pk, "done")
    world.say("lead", "/todo")
    world.run_until(at("16 15:00"))

    made = " ".join(f"{method} {path}" for method, path, _is_inside in calls)
    assert all(
        kind in made
        for kind in ("/chat/completions", "/comments", "POST /open-apis/im/v1/messages", "PATCH /open-apis/im")
    )
    assert len(cards(world, "lead")) == 2
    assert [call for call in calls if call[-1]] == []
