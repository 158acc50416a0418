import pytest

from sandbox.conversations import conversations, faults_of
from tests.story import speaking

CONVERSATIONS = {each.name: each for each in conversations()}
OF_THE_WHOLE = ("response", "asks_back")


def by_its_labels(conversation, **instead):
    readings = {turn[1]: turn[2] | instead for turn in conversation.says if len(turn) > 2}

    def script(request):
        label = readings.get(request.user.rpartition("Their reply: ")[2], {})
        answer = {name: value for name, value in label.items() if name not in OF_THE_WHOLE}
        reading = {name: label[name] for name in OF_THE_WHOLE if name in label} | {"is_private": False}
        return speaking(reading | {"answers": [answer | {"question": 0}] if answer else []})(request)

    return script


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_a_model_that_reads_it_rightly_gets_the_right_outcome(model, name):
    model.script = by_its_labels(CONVERSATIONS[name])

    assert faults_of(CONVERSATIONS[name]) == []


def test_a_wrong_reading_is_scored_by_who_heard_of_it(model):
    conversation = CONVERSATIONS["a grumble is not a topic for the boss"]
    model.script = by_its_labels(conversation, meaning="not_mine")

    assert faults_of(conversation) == ["sent ['escalate lead'], and not []"]
