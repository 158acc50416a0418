"""Messages name the cause and are safe to log and show: servers echo prompts and keys, so none quotes a server."""


class ModelError(Exception):
    pass


class ModelDown(ModelError):
    """No answer came. The same request may work later: after `retry_after` seconds, if the server said.

    `words` is what the server said, less the key and whatever it echoed of the conversation.
    """

    def __init__(self, message: str, retry_after: float | None = None, *, words: str = "") -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.words = words


class Hiccup(ModelDown):
    """A rate limit, a server's own error or a lost connection, which a second try often gets past."""


class Rejected(ModelDown):
    """The server will not take a request of this form."""


class OverBudget(ModelError):
    """Today's tokens are spent."""


class Moderated(ModelError):
    """The provider's moderation stopped the request, and would stop it again."""

    def __init__(self, message: str = "The provider's moderation refused the request.") -> None:
        super().__init__(message)


class BadAnswer(ModelError):
    """The model answered twice and both answers were refused."""
