"""A face with what only the database knows: the colleagues for its pickers, and its file."""

from dataclasses import replace

from outreach.channels.face import Face
from outreach.models import Attachment, Message
from outreach.snapshot import Snapshot
from outreach.wording.face import face_of
from people.directory import nearest_colleagues

# A picker has to list its people, and each counts among the elements that a card may have.
MOST_COLLEAGUES = 80


def full_face(snapshot: Snapshot, message: Message, named_in: str = "") -> Face:
    face = face_of(snapshot, message)
    if any(form.person for form in face.forms):
        typed = named_in or (message.in_reply_to and message.in_reply_to.content.get("text"))
        return replace(face, colleagues=nearest_colleagues(message.recipient, MOST_COLLEAGUES, named_in=typed or ""))
    return replace(face, file=attachment_of(message))


def attachment_of(message: Message) -> Attachment | None:
    may_be_a_file = message.is_private and not message.as_card
    return Attachment.objects.filter(message=message).first() if may_be_a_file else None
