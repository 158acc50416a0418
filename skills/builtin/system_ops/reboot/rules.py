from django.utils.translation import gettext as _

from skills.hooks import Review
from skills.models import Run


def review(run: Run) -> Review:
    return Review(True, _("The whole machine will reboot a minute after you confirm. Unsaved work on it will be lost."))
