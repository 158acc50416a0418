import json

import pytest

from tests.skills.chatting import allow


@pytest.fixture
def configure(world, settings, tmp_path):
    allow(world, "lead")
    settings.QINGHAI_MCP_CONFIG = tmp_path / "mcp.json"
    return lambda **servers: settings.QINGHAI_MCP_CONFIG.write_text(json.dumps({"mcpServers": servers}))
