import math

from django.utils.translation import gettext as _

from connectors.feishu import documents, permissions
from connectors.feishu.permissions import File, Right
from skills.builtin.office_ops import access
from skills.builtin.office_ops.feishu import asking_feishu
from skills.kit import Result, SkillError
from skills.models import Run

PART_CHARACTERS = 6000
HELD_BY = {"docx": ("docx",), "sheets": ("sheet",), "wiki": ("docx", "sheet")}


def read_document(run: Run, link: str, part: int = 1) -> Result:
    """Read the text of a Feishu document, spreadsheet or Minutes."""
    with asking_feishu():
        file = _file(link.strip())
        access.require(run.person, file, Right.VIEW, _("Feishu does not show that you may read and copy this."))
        text = _text(file).strip()
    parts = max(1, math.ceil(len(text) / PART_CHARACTERS))
    if not 1 <= part <= parts:
        raise SkillError(_("The document has parts 1 to %(parts)d.") % {"parts": parts})
    heading = file.title
    if parts > 1:
        heading = _("%(title)s (part %(part)d of %(parts)d)") % {"title": file.title, "part": part, "parts": parts}
    words = text[(part - 1) * PART_CHARACTERS : part * PART_CHARACTERS] or _("The document has no text.")
    return Result(f"{heading}\n\n{words}", data={"part": part, "parts": parts})


def _file(link: str) -> File:
    kind, token = documents.parse_link(link, (*documents.PROSE, "sheets")) or ("", "")
    if kind == "minutes":
        return permissions.find_minutes(token)
    for held in HELD_BY.get(kind, ()):
        if file := access.find_file(held, token, is_wiki=kind == "wiki"):
            return file
    raise SkillError(
        _("That is not a Feishu link that I can read. It has /docx/, /wiki/, /sheets/ or /minutes/ in it.")
    )


def _text(file: File) -> str:
    if file.kind == "docx":
        return documents.document_text(file.token, is_polling=False)
    if file.kind == "minutes":
        return documents.transcript(file.token, is_polling=False)
    text, is_whole = documents.spreadsheet_text(file.token)
    limits = {"sheets": documents.MOST_SHEETS, "rows": documents.MOST_ROWS, "columns": documents.MOST_COLUMNS}
    note = _("I read at most %(sheets)d sheets, %(rows)d rows and %(columns)d columns, and there may be more.")
    return text if is_whole else f"{note % limits}\n{text}"
