from skills.admin import machines, office, runs, schedules, store

__all__ = ["machines", "office", "runs", "schedules", "store"]
