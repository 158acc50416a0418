"""What each of Feishu's error codes means. The words stay English until connectors.faults shows them."""

from django.utils.translation import gettext_noop as _

from connectors.errors import BadContent, CardGone, MaybeTaken, ServiceError, TryLater, Unreachable

CAUSES: dict[int, tuple[type[ServiceError], str]] = {
    11232: (TryLater, _("Feishu is throttling all messages")),
    11233: (TryLater, _("Too many requests for this chat")),
    11247: (TryLater, _("Feishu is throttling all messages")),
    230006: (TryLater, _("The app's bot capability is off")),
    230020: (TryLater, _("Too many requests for this chat")),
    230027: (TryLater, _("The app lacks a permission")),
    232096: (TryLater, _("Feishu has stopped writes for a moment")),
    234007: (TryLater, _("The app's bot capability is off")),
    234042: (TryLater, _("The company's storage is full or failing")),
    99991400: (TryLater, _("The app is over its request rate")),
    99991401: (TryLater, _("This server's address is not on the app's IP allow list")),
    99991403: (TryLater, _("The month's API quota is used up")),
    99991663: (TryLater, _("The access token was refused")),
    99991665: (TryLater, _("The access token was refused")),
    99991672: (TryLater, _("The app lacks a scope")),
    18121: (MaybeTaken, _("Feishu is still sending this message")),
    230049: (MaybeTaken, _("Feishu is still sending this message")),
    230002: (Unreachable, _("The bot is not in this chat")),
    230013: (Unreachable, _("The person is outside the app's availability range, or has left")),
    230018: (Unreachable, _("The group's settings forbid the message")),
    230019: (Unreachable, _("The topic no longer exists")),
    230029: (Unreachable, _("The person has resigned")),
    230034: (Unreachable, _("The recipient's id is not valid")),
    230035: (Unreachable, _("The bot is blocked or barred from writing to this person")),
    230038: (Unreachable, _("The person belongs to another tenant")),
    230050: (Unreachable, _("The bot cannot see the message that it answers")),
    230053: (Unreachable, _("The person turned off the bot's messages")),
    230071: (Unreachable, _("The group takes no replies in threads")),
    230072: (Unreachable, _("Forwarded messages take no replies in threads")),
    230075: (Unreachable, _("The chat is encrypted")),
    230111: (Unreachable, _("A message that will delete itself takes no reply")),
    232009: (Unreachable, _("The group has been dissolved")),
    99992351: (Unreachable, _("Feishu does not know this open_id")),
    99992356: (Unreachable, _("Feishu does not know this chat")),
    99992361: (Unreachable, _("This open_id belongs to another app")),
    200220: (BadContent, _("The card could not be drawn")),
    200860: (BadContent, _("The card is too large")),
    230001: (BadContent, _("A parameter or the content is not valid")),
    230022: (BadContent, _("The content was judged sensitive")),
    230025: (BadContent, _("The content is too large")),
    230028: (BadContent, _("The content failed the data-leak check")),
    230054: (BadContent, _("This chat does not take this type of message")),
    230099: (BadContent, _("The card was rejected")),
    234006: (BadContent, _("The file is too large")),
    234010: (BadContent, _("The file is empty")),
    234011: (BadContent, _("The picture's format is not known")),
    234039: (BadContent, _("The picture has too many pixels")),
    99992402: (BadContent, _("A field of the request is not valid")),
    200740: (CardGone, _("Feishu does not know this card")),
    200750: (CardGone, _("The card is over 14 days old")),
    200850: (CardGone, _("Feishu has ended the card's streaming")),
    230011: (CardGone, _("The message was recalled")),
    230031: (CardGone, _("The card is over 14 days old")),
    230110: (CardGone, _("The message was deleted")),
    300309: (CardGone, _("Feishu has ended the card's streaming")),
    99992354: (CardGone, _("Feishu does not know this message")),
}
# The gateway's codes for the app's own standing: its token, scopes and rates. Time or an admin mends these.
ABOUT_THE_APP = range(99991000, 99992000)
# Products that give a passing state with HTTP 400: Bitable's "busy" and "not ready", the calendar's rates.
PASSING = {1254290, 1254291, 1254607, 190004, 190005, 190010}


def refusal(status: int, code: int, detail: str, retry_after: float | None) -> ServiceError:
    """The error for an answer with this HTTP status and non-zero code."""
    if status >= 500:
        return MaybeTaken(_("Feishu failed with HTTP %(cause)s") % {"cause": f"{status} ({code}: {detail})"}, code)
    # This passing state shares its code and sub-code with cards that are wrong for good.
    if code == 230099 and "card action is lock" in detail:
        return TryLater(_("Someone is using the card") + f" ({code}: {detail})", code)
    error, cause = CAUSES.get(code) or _unlisted(status, code)
    message = f"{cause} ({code}: {detail})"
    return TryLater(message, code, retry_after) if error is TryLater else error(message, code)


def _unlisted(status: int, code: int) -> tuple[type[ServiceError], str]:
    """Only an HTTP status that blames the request proves that nothing was sent."""
    if status < 400:
        return MaybeTaken, _("Feishu reported a fault")
    is_final = status in (400, 404, 413) and code not in ABOUT_THE_APP and code not in PASSING
    return BadContent if is_final else TryLater, _("Feishu refused the request")
