"""The whole round trip: a card goes out from here, and its press comes back through the running server."""

import time
from collections.abc import Iterator

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu import client, elements
from facts.models import Fact
from operations.doctor.verdicts import Verdict, fault, ok
from operations.naming import people_called, which_of
from outreach.answers.presses import TEST_BUTTON
from outreach.models import new_key
from people.models.layers import Channel

NO_PRESS = (
    "Qinghai must be running. In Feishu's developer console, subscribe to the callback card.action.trigger, "
    "choose how callbacks are delivered (a setting apart from events), and publish a version."
)


def round_trip(who: str, seconds: int) -> Iterator[Verdict]:
    people = people_called(who)
    if len(people) > 1:
        yield fault("It was not sent.", which_of(people))
        return
    binding = people[0].channel_bindings.filter(channel=Channel.FEISHU).first() if people else None
    if not (binding or who.startswith("ou_")):
        yield fault(f"No Feishu account is known for {who}.", "Give the name of someone who is bound, or an open_id.")
        return
    key, began = new_key(), timezone.now()
    with translation.override(people[0].language if people else "zh-hans"):
        words = elements.text(_("This is a test that an admin asked for. Please press the button."))
        button = elements.button(_("It arrived"), {"do": TEST_BUTTON, "card": key}, primary=True)
        card = elements.card(_("From Qinghai"), "blue", [words, button])
    try:
        client.send(binding.channel_id if binding else who, "interactive", card, key)
    except ServiceError as error:
        yield fault(error, "Check the app's scopes, and that its availability range covers them.")
        return
    yield ok(f"Sent. Waiting up to {seconds} s for the press.")
    presses = Fact.objects.filter(fact_type=Fact.Type.PRESS, recorded_at__gte=began, content__value__card=key)
    deadline = time.monotonic() + seconds
    while not presses.exists() and time.monotonic() < deadline:
        time.sleep(0.2)
    yield ok("The press came back.") if presses.exists() else fault("No press came back.", NO_PRESS)
