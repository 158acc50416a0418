import pytest


@pytest.fixture
def world(world):
    """These conversations are long, and on a frozen clock would all fall in one second of Feishu's rate for a chat."""
    world.feishu._tenant._target_rate.limit = 100
    return world
