"""Finds what each app has registered. See people.privacy."""

from importlib import import_module

from django.apps import apps
from django.utils.module_loading import module_has_submodule

from people.privacy import Scrubber


def scrubbers() -> dict[str, Scrubber]:
    """By app, in the order in which they are installed."""
    registered = (app for app in apps.get_app_configs() if module_has_submodule(app.module, "scrubbing"))
    return {app.label: import_module(f"{app.name}.scrubbing").SCRUBBER for app in registered}
