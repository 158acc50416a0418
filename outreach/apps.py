from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class OutreachConfig(AppConfig):
    name = "outreach"
    verbose_name = _("Outreach")

    def ready(self) -> None:
        from facts.statuses import recalled

        recalled.connect(_on_recall)


def _on_recall(status: Any, **signal: Any) -> None:
    # Imported here, so that a command which sends nothing does not load the channels as it starts.
    from outreach.delivery.unsaying import take_off_cards

    take_off_cards(status, had_words=True)
