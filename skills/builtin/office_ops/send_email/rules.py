from skills.builtin.office_ops.send_email.letter import write_letter
from skills.hooks import Review
from skills.models import Run


def review(run: Run) -> Review:
    return Review(True, write_letter(run, **run.args).additions())
