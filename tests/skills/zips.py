"""Skills as people would upload them."""

import io
import warnings
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

HEADER = "---\nname: travel-allowance\ndescription: 按天数计算出差补贴\n---\n用 allowance 计算。\n"
CODE = 'def allowance(days: int) -> str:\n    """计算补贴。"""\n    return f"补贴 {days * 100} 元"\n'
SKILL = {"skill.md": HEADER, "implementation.py": CODE}


class Unmarked(ZipInfo):
    """A name in the system's own encoding, with nothing to say which that is."""

    def __init__(self, name, encoding):
        super().__init__(name)
        self.raw = name.encode(encoding)

    __slots__ = ("raw",)

    def _encodeFilenameFlags(self):
        return self.raw, self.flag_bits


def zipped(files, method=ZIP_DEFLATED):
    """`files` is a dict or pairs, each of a name or a ZipInfo and the content."""
    stream = io.BytesIO()
    with ZipFile(stream, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return stream.getvalue()
