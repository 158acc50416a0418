from skills.builtin.system_ops import text
from skills.builtin.system_ops.finding import locate
from skills.builtin.system_ops.reach import Reach
from skills.kit import Context, SkillError
from skills.running.words import _

# With its heading, a page fits in one message.
PAGE = 2500


def read_file(context: Context, path: str, first_line: int = 1) -> str:
    """读取一个文本文件，一次一页。"""
    reach = Reach(context)
    source = locate(reach, path, context.timezone)
    with reach.open(source) as file:
        window = text.head(file)
    text.require_text(window.lines, source)
    if not window.lines and not window.is_cut:
        return _("%(path)s is empty.") % {"path": source}
    too_long = _("I read only the first %s of a file. /tail_log shows its end.") % text.size_in_words(text.WINDOW_BYTES)
    if not 1 <= first_line <= len(window.lines):
        counted = _("%(path)s has lines 1 to %(count)d.") % {"path": source, "count": len(window.lines)}
        raise SkillError(too_long if window.is_cut else counted)
    page = _page(window.lines[first_line - 1 :])
    last = first_line + len(page) - 1
    heading = _("%(path)s, lines %(first)d to %(last)d:") % {"path": source, "first": first_line, "last": last}
    notes = [_("This line is too long to show whole. /get_file sends the file.")] if len(page[0]) > PAGE else []
    if last < len(window.lines):
        notes.append(_("There is more: ask again with first_line=%d, or have /get_file send it all.") % (last + 1))
    elif window.is_cut:
        notes.append(too_long)
    return "\n".join([heading, "\n".join(page)[:PAGE], *text.damage_in(page), *notes])


def _page(lines: list[str]) -> list[str]:
    length = 0
    for count, line in enumerate(lines):
        if (length := length + len(line) + 1) > PAGE:
            return lines[: count or 1]
    return lines
