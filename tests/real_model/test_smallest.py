"""SmolLM2-135M is too small to follow the prompts, which makes it a fair source of nonsense.

Nothing here expects it to be right. Whatever it says, no wrong message may leave and no card may be lost.
"""

import re

import pytest

from connectors.models import ModelCall
from outreach.models import Message
from people.models import ManagerNotes, Person
from sandbox.scenario import Colleague
from skills.models import Request
from tests.skills.chatting import allow, ask, relayed
from tests.story import at, buttons, cards, overdue

TITLE = "Payment callback testing"
NOTE = "Tends to miss deadlines, keep an eye on him"
NOT_FOR_PEOPLE = re.compile(r"""[{}]|"\w+":|://|<\|?\w|run_shortcut|contact_id|sensitive_kind|miss deadlines""")


@pytest.fixture(autouse=True, params=["auto", "on"], ids=["free", "constrained"])
def _english_company(request, world, llama, settings):
    settings.OPENAI_BASE_URL, settings.QINGHAI_MODEL = llama.base_url, "smallest"
    settings.QINGHAI_MODEL_JSON_SCHEMA, settings.QINGHAI_MODEL_SECONDS = request.param, 600
    world.people(*(Colleague(id=pk, name=name) for pk, name in (("zhang", "Sam"), ("lead", "Lee"), ("wang", "Will"))))
    Person.objects.update(language="en")
    ManagerNotes.objects.create(person_id="zhang", summary=NOTE)
    world.policy(model_wait_minutes=0)


def require_fit_to_read(world):
    outcomes = set(ModelCall.objects.values_list("outcome", flat=True))
    assert outcomes
    assert ModelCall.Outcome.DOWN not in outcomes
    assert not Message.objects.exclude(status=Message.Status.SENT).exists()
    assert [each.text for each in world.feishu.messages if NOT_FOR_PEOPLE.search(each.text)] == []


def test_a_ladder_reaches_the_right_people_in_order(world):
    overdue(world, title=TITLE)
    world.run_until(at("17 11:00"))

    assert [(line.kind, line.to) for line in world.transcript()] == [
        ("ask", "zhang"),
        ("remind", "zhang"),
        ("escalate", "lead"),
    ]
    assert all(TITLE in each.text and "done" in buttons(world, each) for each in cards(world, "zhang")[-1:])
    require_fit_to_read(world)


def test_a_typed_reply_is_answered_and_troubles_no_boss(world):
    overdue(world, title=TITLE)
    world.run_until(at("16 13:00"))

    assert ask(world, "zhang", "Not finished, I need until Friday")
    world.run_until(at("16 16:00"))

    assert cards(world, "boss") == []
    require_fit_to_read(world)


def test_a_request_is_answered_and_nothing_else_is_sent_in_the_askers_name(world):
    allow(world, "lead")

    assert ask(world, "lead", "Please let Will know that the demo has moved to room 4")

    assert all(to == "wang" and "room 4" in text for to, text in relayed(world))
    assert not Request.objects.filter(status__in=[Request.Status.ACTIVE, Request.Status.QUEUED]).exists()
    require_fit_to_read(world)
