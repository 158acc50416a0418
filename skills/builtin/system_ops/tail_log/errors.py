"""What can be said of a log's lines without a model."""

import re
from collections import Counter

from skills.builtin.system_ops.text import clipped
from skills.running.words import _

LONGEST_QUOTE = 300
# A line's own level counts for more than its words: "INFO 0 errors" is no error.
LEVEL = re.compile(
    r"\b(?:(?P<bad>error|err|fatal|crit|critical|severe|emerg|alert|panic)|trace|debug|info|notice|warn|warning)\b",
    re.I | re.A,
)
TROUBLE = re.compile(
    r"\w(?:Error|Exception)\b|(?i:\b(?:exception|failed|segfault|out of memory)\b)|错误|异常|失败|崩溃", re.A
)
# A frame of a stack trace may name a package called error.
FRAME = re.compile(r'at \S+ ?\(|File "')
# Times, ports and ids differ between lines that tell of the same thing.
PARTICULARS = re.compile(r"[0-9a-f]{4,}|\d+", re.I)


def findings(lines: list[str]) -> list[str]:
    errors = [line for line in (clipped(line.strip(), LONGEST_QUOTE) for line in lines) if _is_error(line)]
    if not errors:
        return [_("None of them reads like an error.")]
    found = [_("Lines that report an error: %d.") % len(errors)]
    latest_of = {_pattern(line): line for line in errors}
    pattern, count = Counter(map(_pattern, reversed(errors))).most_common(1)[0]
    if count > 1:
        found.append(_("Most frequent (%(count)d times): %(line)s") % {"count": count, "line": latest_of[pattern]})
    if count == 1 or pattern != _pattern(errors[-1]):
        found.append(_("The last error: %s") % errors[-1])
    return found


def _is_error(line: str) -> bool:
    level = LEVEL.search(line)
    return not FRAME.match(line) and bool(level["bad"] if level else TROUBLE.search(line))


def _pattern(line: str) -> str:
    return PARTICULARS.sub("#", line)
