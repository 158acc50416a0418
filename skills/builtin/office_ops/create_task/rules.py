from skills.builtin.office_ops.create_task.draft import draft_task
from skills.hooks import Review
from skills.models import Run
from skills.trust import is_steered


def review(run: Run) -> Review:
    draft = draft_task(run, **run.args)
    return Review(list(draft.assignees) != [run.person] or is_steered(run), draft.terms)
