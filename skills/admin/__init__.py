from skills.admin import machines, office, runs, schedules

__all__ = ["machines", "office", "runs", "schedules"]
