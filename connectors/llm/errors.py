"""Messages name the cause and are safe to log and show: servers echo prompts and keys, so none quotes a server."""


class ModelError(Exception):
    pass


class ModelDown(ModelError):
    """No answer came. The same request may work later: after `retry_after` seconds, if the server said."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class OverBudget(ModelError):
    """Today's tokens are spent."""


class Moderated(ModelError):
    """The provider's moderation stopped the request, and would stop it again."""

    def __init__(self, message: str = "The provider's moderation refused the request.") -> None:
        super().__init__(message)


class BadAnswer(ModelError):
    """The model answered twice and both answers were refused."""
