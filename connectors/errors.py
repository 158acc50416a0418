"""Failures of Feishu and Telegram, sorted by what the caller should do next."""

import ssl

import requests
from django.utils.translation import gettext_noop as _
from urllib3.exceptions import ConnectTimeoutError, NameResolutionError


class ServiceError(Exception):
    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class TryLater(ServiceError):
    """The service certainly did not take the request. `retry_after` is the wait it asked for, in seconds."""

    def __init__(self, message: str, code: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(message, code)
        self.retry_after = retry_after


class MaybeTaken(ServiceError):
    """No usable answer came, so the message may or may not have been delivered."""


class Unreachable(ServiceError):
    """This recipient is refused, and trying again will not help."""


class BadContent(ServiceError):
    """The card or text was rejected."""


class CardGone(ServiceError):
    """The card can no longer be updated."""


class MalformedEvent(ValueError):
    """An event of a kind we read lacks a field, or has one of the wrong shape."""


def never_connected(error: requests.RequestException) -> bool:
    reason = getattr(error.args[0], "reason", None) if error.args else None
    # Proxy and TLS errors wrap their cause. In urllib3, refusals and DNS failures are ConnectTimeoutErrors too.
    causes = [reason, *getattr(reason, "args", ())]
    return any(isinstance(cause, ConnectTimeoutError | ssl.SSLCertVerificationError) for cause in causes)


def cause_of(error: requests.RequestException) -> str:
    """In place of the library's own text, which speaks of pools and retries."""
    reason = getattr(error.args[0], "reason", None) if error.args else None
    if isinstance(error, requests.exceptions.ProxyError):
        return _("The proxy could not be used.")
    if isinstance(error, requests.exceptions.SSLError):
        return _("The secure connection failed. Check the server's certificate.")
    if isinstance(reason, NameResolutionError):
        return _("The host's name is not known. Check the address and DNS.")
    if isinstance(error, requests.Timeout):
        return _("It did not answer in time.")
    return _("The connection was refused, or broke off.")
