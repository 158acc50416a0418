import math

from django.utils.translation import gettext as _

from connectors.feishu import documents
from connectors.feishu.permissions import Right
from skills.builtin.office_ops import access
from skills.builtin.office_ops.feishu import asking_feishu
from skills.kit import Result, SkillError
from skills.models import Run

PART_CHARACTERS = 6000


def read_document(run: Run, link: str, part: int = 1) -> Result:
    """Read the text of a Feishu document."""
    kind, token = documents.parse_link(link.strip()) or ("", "")
    with asking_feishu():
        file = access.find_file("docx", token, is_wiki=kind == "wiki") if kind in ("docx", "wiki") else None
        if file is None:
            raise SkillError(_("That is not the link of a Feishu document. It has /docx/ or /wiki/ in it."))
        access.require(run.person, file, Right.VIEW, _("Feishu does not show that you may read and copy this."))
        text = documents.document_text(file.token, is_polling=False).strip()
    parts = max(1, math.ceil(len(text) / PART_CHARACTERS))
    if not 1 <= part <= parts:
        raise SkillError(_("The document has parts 1 to %(parts)d.") % {"parts": parts})
    heading = file.title
    if parts > 1:
        heading = _("%(title)s (part %(part)d of %(parts)d)") % {"title": file.title, "part": part, "parts": parts}
    words = text[(part - 1) * PART_CHARACTERS : part * PART_CHARACTERS] or _("The document has no text.")
    return Result(f"{heading}\n\n{words}", data={"part": part, "parts": parts})
