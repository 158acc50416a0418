from django.db import models


class ToolList(models.Model):
    """What an MCP server last said of itself. It can be deleted at any time, and is then asked for again."""

    LONGEST_WORDS = 4000

    # Of the server's entry in the configuration, so an edited entry starts afresh.
    digest = models.CharField(max_length=64, unique=True)
    title = models.TextField(blank=True)
    instructions = models.TextField(blank=True)
    # For each: name, title, description and schema.
    tools = models.JSONField(default=list)
    # From the tools' names and descriptions, for the search to match.
    words = models.TextField(blank=True)
    error = models.TextField(blank=True)
    stale_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.title
