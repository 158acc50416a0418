"""What each server last said of itself. It is stored, so that no list, search or command has to start one."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

from django.utils import timezone

from facts.log import storable
from skills.models.mcp import ToolList
from skills.providers.mcp import config
from skills.providers.mcp.config import Server

GOOD_FOR = timedelta(hours=6)
TRY_AGAIN_AFTER = timedelta(minutes=5)
AT_ONCE = 8


def refresh_stale() -> None:
    if servers := config.read()[0].values():
        fresh = set(ToolList.objects.filter(stale_at__gt=timezone.now()).values_list("digest", flat=True))
        refresh([server for server in servers if server.digest not in fresh])
        ToolList.objects.exclude(digest__in=[server.digest for server in servers]).delete()


def refresh_all() -> None:
    refresh(list(config.read()[0].values()))


def refresh(servers: list[Server]) -> None:
    """Side by side, so that several dead ones cost one wait. One that fails keeps the tools that it had."""
    with ThreadPoolExecutor(AT_ONCE) as pool:
        answers = list(pool.map(_ask, servers))
    for server, fields in zip(servers, answers, strict=True):
        stale_at = timezone.now() + (TRY_AGAIN_AFTER if fields["error"] else GOOD_FOR)
        ToolList.objects.update_or_create(digest=server.digest, defaults=storable(fields) | {"stale_at": stale_at})


def note_failure(server: Server, cause: str) -> None:
    """Admins see it until the server next answers."""
    ToolList.objects.filter(digest=server.digest).update(error=storable(cause), stale_at=timezone.now())


def _ask(server: Server) -> dict[str, Any]:
    # Late, because the SDK takes a second to import.
    from skills.providers.mcp import client

    try:
        found = client.describe(server)
    except (client.NotDone, client.CutShort) as error:
        return {"error": str(error)}
    words = " ".join(f"{tool['name']} {tool['description'][:80]}" for tool in found["tools"])
    return found | {"words": words[: ToolList.LONGEST_WORDS], "error": ""}
