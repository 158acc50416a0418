from skills.models import machines, mcp, notices, office, schedules, store
from skills.models.memory import Memory
from skills.models.requests import Choice, Contact, Request, Run

__all__ = [
    "Choice",
    "Contact",
    "Memory",
    "Request",
    "Run",
    "machines",
    "mcp",
    "notices",
    "office",
    "schedules",
    "store",
]
