"""The released name of what is now in outreach.delivery.outbox."""

from outreach.delivery.outbox import deliver

__all__ = ["deliver"]
