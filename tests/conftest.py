import pytest

from sandbox.feishu import FeishuStandIn


@pytest.fixture
def feishu(settings):
    with FeishuStandIn() as standin:
        settings.FEISHU_BASE_URL = standin.base_url
        settings.FEISHU_APP_ID = standin.app_id
        settings.FEISHU_APP_SECRET = standin.app_secret
        yield standin
