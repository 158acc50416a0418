from django.utils.translation import gettext as _

from connectors.feishu import tasks
from skills.builtin.office_ops.create_task.draft import draft_task
from skills.builtin.office_ops.feishu import open_id_of, writing_to_feishu
from skills.kit import ContactId
from skills.models import Run


def create_task(
    run: Run, title: str, assignees: list[ContactId] | None = None, due: str = "", description: str = ""
) -> str:
    """Create a task in Feishu Tasks."""
    draft = draft_task(run, title, assignees, due, description)
    creator = open_id_of(run.person)
    with writing_to_feishu():
        tasks.add_task(run.key, draft.title, draft.description, draft.due, draft.assignees.values(), creator)
    return _("Created in Feishu Tasks: %(title)s") % {"title": draft.title} + f"\n{draft.terms}"
