import pytest

from tests.waiting import wait


@pytest.fixture
def world(world):
    """These conversations are long, and on a frozen clock would outrun Feishu's five messages a second."""
    say = world.say

    def pause_and_say(person, text):
        wait(world, seconds=1)
        say(person, text)

    world.say = pause_and_say
    return world
