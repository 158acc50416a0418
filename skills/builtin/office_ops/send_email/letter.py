"""An e-mail as it was asked for. The card and the message are both made from it."""

import hashlib
import mimetypes
import re
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext as _

from skills import attachments
from skills.builtin.office_ops import made
from skills.builtin.office_ops.feishu import check_length, listed
from skills.kit import SkillError
from skills.models import Run

MOST_RECIPIENTS = 20
# All of it has to fit on the card.
BODY_CHARACTERS = 2000
LARGEST_FILE = 15 * 2**20
# No quotes, spaces or letters that only look like those of another address.
PLAIN_ADDRESS = re.compile(r"[A-Za-z0-9_.+'-]+@[A-Za-z0-9.-]+")


@dataclass(frozen=True)
class Letter:
    sender: Address
    to: list[str]
    cc: list[str]
    subject: str
    body: str
    signature: str
    file: tuple[str, bytes] | None

    def additions(self) -> str:
        """What the message holds beyond the words that were given for it."""
        lines = [_("From: %(sender)s") % {"sender": f"{self.sender.display_name} ({self.sender.addr_spec})"}]
        lines.append(_("It ends with: %(signature)s") % {"signature": self.signature})
        if self.file:
            # With the digest, a file sent after the card cannot take this one's place.
            name, data = self.file
            about = {"name": name, "size": len(data), "digest": hashlib.sha256(data).hexdigest()[:12]}
            lines.append(_("Attached: %(name)s (%(size)d bytes, %(digest)s)") % about)
        return "\n".join(lines)

    def as_bytes(self, key: str) -> bytes:
        message = EmailMessage(SMTP.clone(cte_type="7bit"))
        message["From"], message["To"], message["Subject"] = self.sender, ", ".join(self.to), self.subject
        if self.cc:
            message["Cc"] = ", ".join(self.cc)
        message["Date"] = format_datetime(timezone.localtime())
        message["Message-ID"] = f"<{key}@{self.sender.domain}>"
        message.set_content(f"{self.body}\n\n-- \n{self.signature}")
        if self.file:
            name, data = self.file
            kind, subtype = _media_type(name).split("/")
            message.add_attachment(data, maintype=kind, subtype=subtype, filename=" ".join(name.split()))
        return message.as_bytes()


def write_letter(run: Run, to: list[str], subject: str, body: str, cc: list[str] | None, attach: bool) -> Letter:
    mailbox = parseaddr(settings.EMAIL_FROM)[1]
    if not (settings.EMAIL_URL and PLAIN_ADDRESS.fullmatch(mailbox)):
        raise SkillError(_("E-mail is not set up. An admin has to set EMAIL_URL and EMAIL_FROM."))
    check_length(_("subject"), subject, 200, is_required=True)
    check_length(_("text of the e-mail"), body, BODY_CHARACTERS, is_required=True)
    # A subject in the encoded form would arrive as other words than the card showed.
    if not subject.replace("\u3000", " ").isprintable() or re.search(r"=\?.*\?=", subject):
        raise SkillError(_("The subject must be one line of plain text."))
    to = _addresses(to)
    cc = [each for each in _addresses(cc or []) if each not in to]
    if not 0 < len(to) <= MOST_RECIPIENTS - len(cc):
        raise SkillError(_("An e-mail goes to between 1 and %(most)d addresses.") % {"most": MOST_RECIPIENTS})
    name = {"name": " ".join(str(run.person).split())}
    sender = Address(_("%(name)s via Qinghai") % name, addr_spec=mailbox)
    signature = _("Qinghai sent this on behalf of %(name)s. To answer, please contact them directly.") % name
    return Letter(sender, to, cc, subject.strip(), body, signature, _file(run) if attach else None)


def _media_type(name: str) -> str:
    kind, packing = mimetypes.guess_type(name)
    # orders.csv.gz is no CSV, and a message inside a message may not be sent as base64.
    return "application/octet-stream" if not kind or packing or kind.startswith("message/") else kind


def _addresses(entries: list[str]) -> list[str]:
    addresses = [each.strip() for entry in entries for each in re.split("[,;，；、]", entry) if each.strip()]
    if wrong := [each for each in addresses if not _is_address(each)]:
        raise SkillError(_("This is not an e-mail address: %(text)s") % {"text": listed(wrong)[:200]})
    return list(dict.fromkeys(addresses))


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return bool(PLAIN_ADDRESS.fullmatch(text))


def _file(run: Run) -> tuple[str, bytes]:
    if (file := made.newer_than_theirs(run.request) or attachments.meant_by(run.request)) is None:
        raise SkillError(_("Send me the file to attach first."))
    if len(file[1]) > LARGEST_FILE:
        raise SkillError(_("%(name)s is over 15 MB, which is too large to attach.") % {"name": file[0]})
    return file
