"""Reading an uploaded zip into memory. Nothing is written to disk until every name has been checked."""

import io
import re
import stat
import unicodedata
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from skills.catalog.skill import BrokenSkill
from skills.catalog.text import decode

MB = 2**20
LARGEST_UPLOAD = 10 * MB
LARGEST_UNPACKED = 20 * MB
MOST_FILES = 300
LONGEST_PATH_BYTES = 200

IS_ENCRYPTED, HAS_UTF8_NAME = 0x1, 0x800
CLUTTER = {"__macosx", "__pycache__", ".git", ".ds_store", "thumbs.db", "desktop.ini"}
COMPILED_SUFFIXES = {".pyc", ".pyo", ".pyd", ".so", ".dll", ".dylib", ".exe", ".class", ".jar", ".whl", ".egg", ".wasm"}
# Programs for Linux, macOS and Windows, whatever they are called.
COMPILED_START = re.compile(rb"\x7fELF|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|MZ.{58,1024}?PE\0\0", re.DOTALL)
# An office machine may run Windows, where these name a drive, a device, a stream or another file.
UNFIT_NAME = re.compile(r'.*[<>:"|?*].*|.*[. ]|(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\..*)?', re.IGNORECASE)


@dataclass(frozen=True)
class Archive:
    # The folder that held skill.md, or "" if that was at the top.
    folder_name: str
    files: dict[str, bytes]


def read_archive(data: bytes) -> Archive:
    if len(data) > LARGEST_UPLOAD:
        raise too_large()
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            entries = _entries(archive.infolist())
            root = _root_of(entries)
            files = {str(path.relative_to(root)): _content(archive, path, entry) for path, entry in entries.items()}
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        message = _("This is not a zip file, or it is damaged (%(cause)s). Compress the skill's folder as a .zip.")
        raise BrokenSkill(message % {"cause": str(error)[:200]}) from error
    return Archive(root.name, files)


def too_large() -> BrokenSkill:
    return BrokenSkill(_("The zip is larger than %(n)d MB.") % {"n": LARGEST_UPLOAD // MB})


def _entries(listed: list[ZipInfo]) -> dict[PurePosixPath, ZipInfo]:
    kept = []
    for name, entry in zip(_names(listed), listed, strict=True):
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name):
            raise _refusal(_("%(name)s would land outside the skill's folder."), name)
        if not name.endswith("/") and not _is_clutter(path):
            kept.append((path, entry))
        if len(kept) > MOST_FILES:
            raise BrokenSkill(_("The zip holds more than %(n)d files.") % {"n": MOST_FILES})
    if sum(entry.file_size for _path, entry in kept) > LARGEST_UNPACKED:
        raise BrokenSkill(_("Unpacked, the zip would be larger than %(n)d MB.") % {"n": LARGEST_UNPACKED // MB})
    for path, entry in kept:
        _check_entry(path, entry)
    _check_distinct([path for path, _entry in kept])
    return dict(kept)


def _names(listed: list[ZipInfo]) -> Iterable[str]:
    """Windows writes names in GBK and macOS in UTF-8, and neither says so. Read together, they are told apart."""
    unmarked = [each.orig_filename.encode("cp437") for each in listed if not each.flag_bits & HAS_UTF8_NAME]
    if any(re.search(rb"[\r\n]", name) for name in unmarked):
        raise ValueError("a line break in a file's name")
    decoded = iter(decode(b"\n".join(unmarked), Path(_("A file's name"))).split("\n"))
    for entry in listed:
        name = entry.orig_filename if entry.flag_bits & HAS_UTF8_NAME else next(decoded)
        yield unicodedata.normalize("NFC", name).replace("\\", "/")


def _is_clutter(path: PurePosixPath) -> bool:
    return path.name.startswith("._") or any(part.lower() in CLUTTER for part in path.parts)


def _check_entry(path: PurePosixPath, entry: ZipInfo) -> None:
    if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
        raise _refusal(_("%(name)s is a link or a special file. Put the file itself in the zip."), path)
    if entry.flag_bits & IS_ENCRYPTED:
        raise BrokenSkill(_("The zip has a password. Make it again without one."))
    # zipfile puts no bound on what the other methods unpack to.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _refusal(_("%(name)s is compressed in an unusual way. Use the ordinary method, Deflate."), path)
    is_unseen = any(unicodedata.category(char).startswith("C") for char in str(path))
    if is_unseen or not path.parts or any(map(UNFIT_NAME.fullmatch, path.parts)):
        raise _refusal(_("%(name)s is a name that not every system allows. Rename it."), path)
    if len(str(path).encode()) > LONGEST_PATH_BYTES:
        raise _refusal(_("The path %(name)s is too long."), path)
    if path.suffix.lower() in COMPILED_SUFFIXES:
        raise _compiled(path)


def _check_distinct(paths: list[PurePosixPath]) -> None:
    """Windows and macOS would make one of two names that differ only in case."""
    seen: set[str] = set()
    folders = {parent for path in paths for parent in path.parents}
    for path in (*folders, *paths):
        if str(path).casefold() in seen:
            raise _refusal(_("The zip holds %(name)s twice, counting names that differ only in case."), path)
        seen.add(str(path).casefold())


def _root_of(paths: Collection[PurePosixPath]) -> PurePosixPath:
    folders = [path.parent for path in paths if path.name.lower() == "skill.md"]
    if not folders:
        raise BrokenSkill(_("There is no skill.md in the zip."))
    root = min(folders, key=lambda folder: len(folder.parts))
    if outside := next((path for path in paths if not path.is_relative_to(root)), None):
        raise _refusal(_("%(name)s is not in the folder that holds skill.md. Zip one skill's folder alone."), outside)
    return root


def _content(archive: ZipFile, path: PurePosixPath, entry: ZipInfo) -> bytes:
    with archive.open(entry) as stream:
        # With a size given, no more than that is unpacked, whatever the entry really holds.
        data = stream.read(entry.file_size + 1)
    if COMPILED_START.match(data):
        raise _compiled(path)
    return data


def _compiled(path: PurePosixPath) -> BrokenSkill:
    return _refusal(_("%(name)s is compiled code, which a reviewer cannot read. Include source files only."), path)


def _refusal(message: str, name: object) -> BrokenSkill:
    return BrokenSkill(message % {"name": repr(str(name)[:LONGEST_PATH_BYTES])[1:-1]})
