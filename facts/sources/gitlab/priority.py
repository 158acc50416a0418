"""An issue's priority, from the labels that teams commonly use and from an incident's severity."""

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


def priority_of(issue: Issue) -> WorkItem.Priority:
    marks = [*issue.labels, issue.severity] if issue.is_incident else issue.labels
    words = [re.sub(r"[\W_]", "", mark).casefold() for mark in marks]
    found = (level for level, pattern in LEVELS.items() if any(map(pattern.fullmatch, words)))
    return next(found, WorkItem.Priority.NORMAL)
