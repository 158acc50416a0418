from django.utils.translation import gettext as _

from skills.builtin.system_ops import grants
from skills.builtin.system_ops.grants import supply_folders as supply
from skills.hooks import Review
from skills.models import Run

__all__ = ["review", "supply"]


def review(run: Run) -> Review:
    grants.require_folders(run)
    grants.require_full_path(run.args["path"])
    return Review(True, _("The file will be deleted for good. If it is a link, only the link will go."))
