"""The whole round trip: cards go out from here, and a press comes back through the running server."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import datetime

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from connectors.errors import ServiceError, Unreachable
from connectors.feishu import client, elements
from connectors.feishu.client import Receipt
from facts.models import Fact
from operations.doctor import calls
from operations.doctor.samples import samples
from operations.doctor.verdicts import Verdict, fault, ok
from operations.naming import people_called, which_of
from outreach import channels
from outreach.answers.presses import TEST_BUTTON
from outreach.models import new_key
from people.models import Person
from people.models.layers import Channel

NO_PRESS = (
    "Qinghai must be running. In Feishu's developer console, subscribe to the callback card.action.trigger, "
    "choose how callbacks are delivered (a setting apart from events), and publish a version."
)
# Feishu takes five messages a second for one person.
BETWEEN_SAMPLES = 0.25


def round_trip(who: str, seconds: int, with_everything: bool = False) -> Iterator[Verdict]:
    people = people_called(who)
    if len(people) > 1:
        yield fault("It was not sent.", which_of(people))
        return
    binding = people[0].channel_bindings.filter(channel=Channel.FEISHU).first() if people else None
    if not (binding or who.startswith("ou_")):
        yield fault(f"No Feishu account is known for {who}.", "Give the name of someone who is bound, or an open_id.")
        return
    person, open_id = people[0] if people else Person(display_name=who), binding.channel_id if binding else who
    key, began = new_key(), timezone.now()
    if with_everything:
        calls.try_the_rest(open_id, (yield from _send_samples(person, open_id, key)))
    with translation.override(person.language):
        words = elements.text(_("This is a test that an admin asked for. Please press the button."))
        button = elements.button(_("It arrived"), {"do": TEST_BUTTON, "card": key}, primary=True)
        card = elements.card(_("From Qinghai"), "blue", [words, button])
    try:
        client.send(open_id, "interactive", card, key)
    except ServiceError as error:
        yield fault(error, "Check the app's scopes, and that its availability range covers them.")
        return
    yield ok(f"Sent. Waiting up to {seconds} s for the press.")
    yield ok("The press came back.") if _is_pressed(key, began, seconds) else fault("No press came back.", NO_PRESS)


def _send_samples(person: Person, open_id: str, key: str) -> Generator[Verdict, None, Receipt | None]:
    """Returns the receipt of the first that Feishu took, which is also updated in place."""
    feishu, first = channels.named(Channel.FEISHU), None
    with translation.override(person.language):
        drawn = [(kind, face.message.as_card, feishu.render(face)) for kind, face in samples(person, open_id, key)]
    for kind, is_card, content in drawn:
        try:
            receipt = client.send(open_id, "interactive" if is_card else "text", content, new_key())
        except Unreachable:
            break
        except ServiceError as error:
            yield fault(f"Feishu did not take {kind}: {error}", calls.remedy(error, "Cards and replies"))
            # With no code, Feishu did not answer, and each further sample would wait as long.
            if error.code is None:
                break
        else:
            yield ok(f"Feishu took {kind}.")
            if is_card and not first:
                first = receipt
                with suppress(ServiceError):
                    client.patch_card(receipt.message_id, content)
        time.sleep(BETWEEN_SAMPLES)
    return first


def _is_pressed(key: str, since: datetime, seconds: int) -> bool:
    presses = Fact.objects.filter(fact_type=Fact.Type.PRESS, recorded_at__gte=since, content__value__card=key)
    deadline = time.monotonic() + seconds
    while not presses.exists() and time.monotonic() < deadline:
        time.sleep(0.2)
    return presses.exists()
