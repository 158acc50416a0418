import pytest

from skills.machines import fleet
from tests.skills.chatting import allow


@pytest.fixture
def grant(db):
    """Change what an admin allowed on the server's own machine."""

    def grant(**fields):
        machine = fleet.find("")
        for name, value in fields.items():
            setattr(machine, name, value)
        machine.save()

    return grant


@pytest.fixture
def folder(world, grant, tmp_path):
    """An allowed folder. The lead may use skills, and the head of department is their admin."""
    allow(world, "lead")
    allow(world, "head", "admin")
    folder = tmp_path / "shared"
    folder.mkdir()
    grant(allowed_folders=[str(folder)])
    return folder
