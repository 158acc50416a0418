from celery import shared_task

from skills.providers.mcp import listing


@shared_task(name="skills.list_mcp_tools")
def list_mcp_tools() -> None:
    listing.refresh_stale()
