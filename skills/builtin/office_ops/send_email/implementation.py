from django.utils.translation import gettext as _

from skills.builtin.office_ops.feishu import listed
from skills.builtin.office_ops.send_email.letter import write_letter
from skills.builtin.office_ops.send_email.smtp import deliver
from skills.models import Run


def send_email(
    run: Run, to: list[str], subject: str, body: str, cc: list[str] | None = None, attach: bool = False
) -> str:
    """Send an e-mail from Qinghai's mailbox, on the person's behalf."""
    letter = write_letter(run, to, subject, body, cc, attach)
    recipients = letter.to + letter.cc
    deliver(letter.sender.addr_spec, recipients, letter.as_bytes(run.key))
    return _("The mail server has taken the e-mail to %(addresses)s.") % {"addresses": listed(recipients)}
