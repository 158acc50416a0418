from django.utils.translation import gettext as _

from skills.builtin.system_ops.restart_service.implementation import require_name
from skills.hooks import Review
from skills.models import Run


def review(run: Run) -> Review:
    require_name(run.args["name"])
    return Review(True, _("The service will be down while it restarts."))
