"""GitLab's failures, sorted by what an admin has to mend."""


class GitLabError(Exception):
    """No usable answer came."""


class NotConfigured(GitLabError):
    pass


class TokenRefused(GitLabError):
    pass


class Forbidden(GitLabError):
    pass


class NotFound(GitLabError):
    """It does not exist, or the token may not know that it does."""


class RateLimited(GitLabError):
    def __init__(self, retry_after: float | None) -> None:
        super().__init__("HTTP 429")
        self.retry_after = retry_after
