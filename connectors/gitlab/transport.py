"""Calls through python-gitlab, which by default waits without end and sleeps through a 429."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from django.conf import settings

from connectors.errors import cause_of
from connectors.gitlab.errors import Forbidden, GitLabError, NotConfigured, NotFound, RateLimited, TokenRefused

TIMEOUT_SECONDS = 20
PAGE_SIZE = 100
LONGEST_WAIT_SECONDS = 24 * 60 * 60
REFUSALS: dict[int | None, type[GitLabError]] = {401: TokenRefused, 403: Forbidden, 404: NotFound}


@contextmanager
def connect() -> Iterator["Transport"]:
    # With no address the SDK would take the token to gitlab.com.
    if not (settings.GITLAB_BASE_URL and settings.GITLAB_TOKEN):
        raise NotConfigured
    with requests.Session() as session:
        session.hooks["response"].append(_raise_if_limited)
        yield Transport(session)


class Transport:
    def __init__(self, session: requests.Session) -> None:
        import gitlab

        self._sdk = gitlab.Gitlab(
            settings.GITLAB_BASE_URL,
            # As a bearer token, which unlike PRIVATE-TOKEN does not follow a redirect to another host.
            oauth_token=settings.GITLAB_TOKEN,
            timeout=TIMEOUT_SECONDS,
            session=session,
            # Behind a proxy, the links to further pages can name a host that only GitLab knows.
            keep_base_url=True,
        )

    def get(self, path: str) -> dict[str, Any]:
        with _typed_errors():
            found = self._sdk.http_get(path, obey_rate_limit=False)
        if not isinstance(found, dict):
            raise GitLabError("the answer is not a JSON object")
        return found

    def send(self, method: str, path: str, body: dict[str, Any]) -> None:
        with _typed_errors():
            self._sdk.http_request(method, path, post_data=body, obey_rate_limit=False)

    def rows(self, path: str, **query: Any) -> Iterator[dict[str, Any]]:
        """Pages are fetched as they are reached."""
        with _typed_errors():
            for row in self._sdk.http_list(path, {"per_page": PAGE_SIZE} | query, iterator=True, obey_rate_limit=False):
                if isinstance(row, dict):
                    yield row


def _raise_if_limited(response: requests.Response, **_: Any) -> None:
    """The SDK's own error leaves out Retry-After."""
    if response.status_code == 429:
        wait = response.headers.get("Retry-After", "")
        raise RateLimited(min(float(wait), LONGEST_WAIT_SECONDS) if wait.isdecimal() else None)


@contextmanager
def _typed_errors() -> Iterator[None]:
    from gitlab.exceptions import GitlabError

    try:
        yield
    except GitlabError as error:
        status = error.response_code
        raise REFUSALS.get(status, GitLabError)(f"HTTP {status}" if status else type(error).__name__) from error
    except requests.RequestException as error:
        # The text of some quotes the request's headers.
        raise GitLabError(cause_of(error)) from None
