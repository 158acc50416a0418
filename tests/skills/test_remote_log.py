"""From a message in Feishu to a log on an office machine and back, across two workers on Redis."""

import signal
import sqlite3
from contextlib import closing

from sandbox.feishu import FeishuStandIn
from sandbox.model import ScriptedModel
from sandbox.servers import Install, Qinghai, Redis
from tests.skills.chatting import agent, last_result, shortcut
from tests.skills.jobs import PATIENCE, OfficeMachine, needs_redis
from tests.waiting import eventually

SET_UP = """
from people.models import Person, Policy
from sandbox.cast import cast
from sandbox.scenario import Colleague
from skills.models.machines import Machine
cast([Colleague(id="wang", name="小王")])
Person.objects.update(skill_role="user")
Policy.objects.filter(pk=Policy.current().pk).update(mode="live")
Machine.objects.create(name="B", allowed_folders=[{folder!r}])
"""
SUMMARY = "B 机的服务因为数据库连接超时而退出。"


def has_reported(install):
    with closing(sqlite3.connect(install.home / "qinghai.sqlite3")) as database:
        return database.execute("SELECT last_seen_at FROM skills_machine WHERE name = 'B'").fetchone()[0]


@needs_redis
def test_a_log_is_read_on_machine_b_and_the_summary_and_the_file_arrive(tmp_path):
    for folder in ("b", "logs"):
        (tmp_path / folder).mkdir()
    log = tmp_path / "logs" / "error.log"
    lines = [*(f"INFO 第 {n} 个请求" for n in range(200)), "ERROR 数据库连接超时"]
    log.write_text("\n".join(lines) + "\n", encoding="utf-8")
    # The model names no machine, so it is the person's own words that pick B.
    script = agent(shortcut("tail_log", path=str(log), lines=50), SUMMARY)

    with FeishuStandIn() as feishu, ScriptedModel(script) as model, Redis(tmp_path) as redis:
        variables = {"OPENAI_BASE_URL": model.base_url, "QINGHAI_MODEL": "scripted", "REDIS_URL": redis.url}
        install = Install(tmp_path / "server", feishu, **variables)
        install.shell(SET_UP.format(folder=str(log.parent)))

        def ask(text, answer):
            feishu.push(feishu.message_event("ou_wang", text))
            eventually(lambda: any(answer in message.text for message in feishu.chat("ou_wang")))

        with Qinghai(install), OfficeMachine(tmp_path / "b", redis) as b:
            feishu.wait_until_connected(PATIENCE)
            eventually(lambda: has_reported(install))

            ask("查一下 B 机服务为什么挂了，把最后 50 行 Error Log 发给我", SUMMARY)
            [sent] = eventually(lambda: [each for each in feishu.chat("ou_wang") if each.msg_type == "file"])
            assert feishu.file_of(sent).data.decode("utf-8-sig").splitlines() == lines[-50:]
            assert "ERROR 数据库连接超时" in str(last_result(model.requests[-1]))

            b.process.send_signal(signal.SIGTERM)
            assert b.process.wait(PATIENCE) == 0
            ask(f"/tail_log {log} machine=B", "机器 B 现在不在线")

    assert b.log.read_text().count("Running tail_log for wang") == 1
