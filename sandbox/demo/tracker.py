"""The project's Bitable, drawn from the stand-in's own cells."""

from datetime import datetime
from typing import Any

from django.template.loader import render_to_string

from facts.models import Write
from people.models import Person
from sandbox.cast import open_id
from sandbox.demo import launch
from sandbox.demo.chats import chats
from sandbox.feishu.bitable import Table
from sandbox.feishu.tenant import BOT_ID
from sandbox.scenario import BEIJING


def read() -> str:
    chats.see(Write.objects.filter(status=Write.Status.MADE).values_list("key", flat=True))
    table, names = launch.table_in(chats.standin), {open_id(each.pk): str(each) for each in Person.objects.all()}
    rows = [_row(table, each, names) for each in list(table.rows)]
    shown = sorted((each for each in rows if each["status"] != launch.CANCELLED), key=lambda each: each["due"])
    return render_to_string("demo/table.html", {"rows": shown})


def _row(table: Table, row: str, names: dict[str, str]) -> dict[str, Any]:
    cells = table.rows[row]["fields"]
    return {
        "title": launch.text(table, row, "任务"),
        "owner": names.get(cells["负责人"][0]["id"], ""),
        "due": datetime.fromtimestamp(cells["截止"] / 1000, BEIJING),
        "status": cells["状态"],
        "needs": [launch.text(table, each, "任务") for each in launch.needs(table, row)],
        "progress": launch.text(table, row, "进展"),
        "is_ours": table.rows[row]["last_modified_by"]["id"] == BOT_ID,
    }
