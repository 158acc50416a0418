import pytest

from sandbox.feishu import FeishuStandIn
from sandbox.model import ScriptedModel


@pytest.fixture
def feishu(settings):
    with FeishuStandIn() as standin:
        settings.FEISHU_BASE_URL = standin.base_url
        settings.FEISHU_APP_ID = standin.app_id
        settings.FEISHU_APP_SECRET = standin.app_secret
        yield standin


@pytest.fixture
def model(settings, db):
    with ScriptedModel() as scripted:
        settings.OPENAI_BASE_URL = scripted.base_url
        settings.OPENAI_API_KEY = "scripted-key"
        settings.QINGHAI_MODEL = "scripted"
        yield scripted
