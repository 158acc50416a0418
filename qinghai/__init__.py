"""Wiring: settings, the Celery app, URLs, commands, and the router that hands each fact to its layer."""

from qinghai.celery import app as celery_app

__all__ = ["celery_app"]
