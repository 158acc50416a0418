"""A first mapping for a table, from the names and types of its columns. An admin sees it before it is used."""

import re

from connectors.feishu.bitable import COMPUTED, Column, Type
from facts.models import TrackerColumns
from facts.trackers.bitable_columns import SUITABLE, bare

# For each role, words in a column's name, the surest first. Roles choose in this order, and no column serves two.
NAMES = {
    "owner": "负责人 执行人 责任人 处理人 经办人 跟进人 owner assignee responsible",
    "due": "截止 到期 deadline due 计划完成 预计完成 交付 结束 完成日期 完成时间 enddate",
    "priority": "优先级 重要紧急 紧急程度 priority",
    "status": "状态 status state 是否完成 是否已完成 进展 进度 完成 done",
    "progress": "最新进展 进展 进度 progress update",
    "title": "任务名称 任务标题 标题 事项 任务描述 title summary task 任务 名称 name",
    "project": "所属项目 项目 project",
    "note": "描述 说明 详情 备注 description details note",
    "depends_on": "前置 依赖 dependson dependenc blockedby",
}
# Names that hold one of those words and mean something else.
NOT = {"due": "实际|actual|开始|start|创建|created", "owner": "创建|created", "project": "负责|经理|状态"}
# With no telling name, a role that must be filled takes the only column of this type.
BY_TYPE = {"owner": Type.PEOPLE, "due": Type.DATE, "status": Type.CHECKBOX}
# Whole statuses, since 未完成 holds 完成.
STATUSES = {
    "done_values": "已?(完成|完结|结束|关闭|解决|上线|发布|交付|验收)|done|completed?|finished|closed|resolved|shipped",
    "cancelled_values": "已?(取消|作废|废弃|终止|放弃|拒绝)|不做了?|cancell?ed|dropped|rejected|wontdo|wontfix",
    "not_started_values": "[未待](开始|启动|处理|排期)|待办|todo|notstarted|backlog",
    "waiting_values": "等?待(外部|客户|供应商|第三方).*|waiting(on|for)(customer|client|vendor|supplier)",
}


def propose(columns: dict[str, Column]) -> TrackerColumns:
    """Not saved. A role that nothing fits is left empty."""
    free, chosen = dict(columns), {}
    for role in NAMES:
        chosen[role] = name = _by_name(role, free) or _by_type(role, free)
        free.pop(name, None)
    mapping = TrackerColumns(**chosen)
    mapping.due_has_time = mapping.due in columns and columns[mapping.due].shows_time
    if choices := columns[mapping.status].choices if mapping.status else ():
        for field, meaning in STATUSES.items():
            setattr(mapping, field, "\n".join(each for each in choices if re.fullmatch(meaning, bare(each))))
    return mapping


def _by_name(role: str, free: dict[str, Column]) -> str:
    fitting = [name for name, column in free.items() if _suits(role, name, column)]
    for word in NAMES[role].split():
        # What people fill in comes before what is computed from it, and a plain name before a long one.
        if named := [name for name in fitting if word in bare(name)]:
            return min(named, key=lambda name: (free[name].type in COMPUTED, len(name)))
    return ""


def _suits(role: str, name: str, column: Column) -> bool:
    if (
        column.type not in SUITABLE[role]
        or column.type == Type.NUMBER
        or (role in NOT and re.search(NOT[role], bare(name)))
    ):
        return False
    # A text called 进展 holds notes, where a choice of that name is the status.
    is_notes = column.type == Type.TEXT and re.search("进展|进度|完成", name) and "状态" not in name
    return not (role == "status" and is_notes)


def _by_type(role: str, free: dict[str, Column]) -> str:
    if role == "title":
        # A table's first column is the one that names its rows.
        return next((name for name, column in free.items() if column.type == Type.TEXT), "")
    fitting = [name for name, each in free.items() if each.type == BY_TYPE.get(role) and _suits(role, name, each)]
    return fitting[0] if len(fitting) == 1 else ""
