from datetime import datetime

import pytest

from sandbox.feishu import FeishuStandIn
from sandbox.model import ScriptedModel
from sandbox.scenario import BEIJING, Colleague
from sandbox.world import world_at


@pytest.fixture
def feishu(settings, db):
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


@pytest.fixture
def world(db, feishu):
    """A live company at 09:00 on Monday 16 March 2026, with no work yet."""
    with world_at(datetime(2026, 3, 16, 9, tzinfo=BEIJING), feishu) as world:
        world.people(
            Colleague(id="boss", name="周建国", org_level="boss"),
            Colleague(id="head", name="吴敏", org_level="department_head", report_to="boss", department="研发部"),
            Colleague(id="lead", name="李雷", org_level="team_lead", report_to="head", department="研发部"),
            Colleague(id="chen", name="陈静", org_level="team_lead", report_to="head", department="研发部"),
            Colleague(id="zhang", name="张三", report_to="lead", department="研发部"),
            Colleague(id="wang", name="王五", report_to="lead", department="研发部"),
            Colleague(id="sun", name="孙悦", org_level="department_head", report_to="boss", department="市场部"),
            Colleague(id="zhao", name="赵六", report_to="sun", department="市场部"),
        )
        world.policy(mode="live")
        yield world
