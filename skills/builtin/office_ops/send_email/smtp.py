"""Handing one message to the mail server, once, and knowing whether it was taken."""

import smtplib
import ssl
from contextlib import closing, suppress
from urllib.parse import SplitResult, unquote, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from skills.kit import OutcomeUnknown, SkillError

PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
TIMEOUT_SECONDS = 20


def deliver(sender: str, recipients: list[str], message: bytes) -> None:
    """To all of them or to none."""
    url, port = _server()
    try:
        with closing(_connect(url, port)) as server:
            _address(server, url, sender, recipients)
            _hand_over(server, message)
            with suppress(OSError):
                server.quit()
    except smtplib.SMTPAuthenticationError:
        raise SkillError(_("Nothing was sent: the mail server refused the account in EMAIL_URL.")) from None
    except (OSError, UnicodeError) as error:
        cause = _reply(error.smtp_code, error.smtp_error) if isinstance(error, smtplib.SMTPResponseException) else error
        raise SkillError(_("Nothing was sent: %(cause)s") % {"cause": cause}) from error


def _server() -> tuple[SplitResult, int]:
    with suppress(ValueError):
        url = urlsplit(settings.EMAIL_URL)
        if url.scheme in PORTS and url.hostname:
            return url, url.port or PORTS[url.scheme]
    raise SkillError(_("EMAIL_URL must look like smtp+ssl://user:password@host:465, or use smtp+tls or smtp."))


def _connect(url: SplitResult, port: int) -> smtplib.SMTP:
    if url.scheme == "smtp+ssl":
        return smtplib.SMTP_SSL(str(url.hostname), port, timeout=TIMEOUT_SECONDS, context=ssl.create_default_context())
    return smtplib.SMTP(str(url.hostname), port, timeout=TIMEOUT_SECONDS)


def _address(server: smtplib.SMTP, url: SplitResult, sender: str, recipients: list[str]) -> None:
    if url.scheme == "smtp+tls":
        server.starttls(context=ssl.create_default_context())
    server.ehlo_or_helo_if_needed()
    if url.username:
        server.login(unquote(url.username), unquote(url.password or ""))
    code, words = server.mail(sender)
    if code != 250:
        raise smtplib.SMTPSenderRefused(code, words, sender)
    for recipient in recipients:
        code, words = server.rcpt(recipient)
        if code not in (250, 251):
            message = _("Nothing was sent: the mail server refused %(address)s (%(cause)s).")
            raise SkillError(message % {"address": recipient, "cause": _reply(code, words)})


def _hand_over(server: smtplib.SMTP, message: bytes) -> None:
    try:
        code, words = server.data(message)
    except smtplib.SMTPDataError:
        raise
    except OSError:
        code, words = 0, b""
    if 400 <= code < 600:
        raise smtplib.SMTPDataError(code, words)
    if code != 250:
        raise OutcomeUnknown(_("The mail server broke off at the last step, so the e-mail may have gone out."))


def _reply(code: int, words: bytes | str) -> str:
    return f"{code} {words.decode(errors='replace') if isinstance(words, bytes) else words}"[:200]
