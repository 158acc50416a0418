"""What the visitor can ask for: a machine with a failing service's log, and a sales database."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from people.models import Person
from sandbox.demo.sales import add_sales_report
from skills.models.machines import Machine

REQUESTS = (
    "查一下 B 机服务为什么挂了，把最后 50 行 Error Log 发给我",
    "生成本周销售报表",
    "告诉王芳：下午三点开会",
    "帮我跟进一下刘洋的接口文档，下周五前",
    "我有什么待办",
    "/help",
)
# The one person who may run commands, and a command that asks for confirmation.
OPERATOR, COMMAND = "he", "/run df -h"


def furnish(folder: Path) -> None:
    """The folder must lie outside Qinghai's own, which no skill may read."""
    logs = folder / "logs"
    logs.mkdir()
    (logs / "error.log").write_text("".join(_log_lines()), encoding="utf-8")
    add_sales_report(folder)
    # The demo has no Redis for a second computer to join by, so the one that it runs on goes by this name.
    machine = Machine.server()
    machine.name, machine.allowed_folders = "B", [str(logs)]
    machine.save()
    Person.objects.update(skill_role="user")
    Person.objects.filter(pk=OPERATOR).update(skill_role="admin")


def _log_lines() -> Iterator[str]:
    said = [f"INFO  orders  GET /api/orders/{4100 + number} 200 {18 + number % 23}ms" for number in range(160)]
    said += [f"WARN  db      connection pool nearly full: {used}/20" for used in range(17, 21)]
    said += ["ERROR db      数据库连接超时：orders-db 在 30 秒内没有响应"] * 12
    said += ["ERROR orders  健康检查连续失败，服务退出"]
    started = timezone.localtime() - timedelta(minutes=25)
    for number, line in enumerate(said):
        yield f"{started + timedelta(seconds=7 * number):%Y-%m-%d %H:%M:%S} {line}\n"
