from skills.builtin.system_ops.restart_service.implementation import require_name
from skills.hooks import Review
from skills.models import Run


def review(run: Run) -> Review:
    require_name(run.args["name"])
    return Review(needs_confirmation=True)
