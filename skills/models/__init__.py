from skills.models import machines, mcp, office, schedules, store
from skills.models.requests import Choice, Contact, Request, Run

__all__ = ["Choice", "Contact", "Request", "Run", "machines", "mcp", "office", "schedules", "store"]
