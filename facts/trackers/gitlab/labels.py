"""An issue's priority and stage, from the labels that teams commonly use and from an incident's severity."""

import re

from connectors.gitlab.values import Issue
from facts.models import WorkItem

PRIORITY = r"(?:priority|prio|优先级|p)"
SEVERITY = r"(?:severity|sev|严重程度|s)"
ANY = rf"(?:{PRIORITY}|{SEVERITY})?"
# Highest first. Priorities count from 0 and severities from 1. A critical incident wakes people, so few words make one.
LEVELS = {
    WorkItem.Priority.CRITICAL: re.compile(rf"{PRIORITY}0|{SEVERITY}[01]|{ANY}(?:critical|致命)"),
    WorkItem.Priority.HIGH: re.compile(rf"{PRIORITY}1|{SEVERITY}2|{ANY}(?:high|urgent|高|紧急|严重){ANY}"),
    WorkItem.Priority.NORMAL: re.compile(rf"{PRIORITY}[23]|{SEVERITY}3|{ANY}(?:medium|normal|中){ANY}"),
    WorkItem.Priority.LOW: re.compile(rf"(?:{PRIORITY}|{SEVERITY})[45]|{ANY}(?:low|低){ANY}"),
}
STATUS = r"(?:status|state|workflow|状态)?"
# Not "blocked" or "waiting for review", which wait for a colleague.
STAGES = {
    WorkItem.Stage.WAITING: re.compile(
        rf"{STATUS}(?:waiting|(?:waiting(?:for|on)?|awaiting|pending)(?:customer|client|vendor|external)|(?:等待?|待)(?:客户|外部|供应商)(?:回复|反馈|确认)?)"
    ),
    WorkItem.Stage.NOT_STARTED: re.compile(rf"{STATUS}(?:todo|backlog|notstarted|未开始|待开始|待办)"),
}


def stage_of(issue: Issue) -> str:
    words = _words(issue.labels)
    return next((stage for stage, pattern in STAGES.items() if any(map(pattern.fullmatch, words))), "")


def priority_of(issue: Issue) -> WorkItem.Priority:
    words = _words([*issue.labels, issue.severity] if issue.is_incident else issue.labels)
    found = (level for level, pattern in LEVELS.items() if any(map(pattern.fullmatch, words)))
    return next(found, WorkItem.Priority.NORMAL)


def _words(labels: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", label).casefold() for label in labels]
