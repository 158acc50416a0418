from skills.models import machines, office, schedules, store
from skills.models.requests import Choice, Contact, Request, Run

__all__ = ["Choice", "Contact", "Request", "Run", "machines", "office", "schedules", "store"]
