import stat
import struct
from zipfile import ZIP_BZIP2, ZipInfo

import pytest
from django.utils import translation

from skills.catalog.skill import BrokenSkill
from skills.store.archives import MB, read_archive
from skills.store.examining import Refused, accept
from tests.skills.zips import SKILL, Unmarked, zipped


@pytest.mark.parametrize("reference", ["references/差旅标准.md", "references/表.md", "references/乗车 v2.md"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda files: files,
        lambda files: {"a/b/": "", **{f"a/b/{name}": text for name, text in files.items()}},
        lambda files: {f"./{name}": text for name, text in files.items()} | {"__pycache__/x.pyc": "", ".git/HEAD": ""},
        lambda files: {Unmarked(name.replace("/", "\\"), "gbk"): text for name, text in files.items()},
        lambda files: {Unmarked(f"差旅/{name}", "gbk"): text for name, text in (files | {"Thumbs.db": ""}).items()},
        lambda files: {
            Unmarked(name, "utf-8"): text
            for name, text in (files | {"__MACOSX/._skill.md": "", ".DS_Store": "", "._x": ""}).items()
        },
    ],
    ids=["clean", "in folders", "with caches", "old Windows", "Windows", "macOS"],
)
def test_an_ordinary_zip_reads_like_a_clean_one(saved, reference):
    files = SKILL | {reference: "每天 100 元", "empty.txt": ""}

    assert read_archive(zipped(saved(files))).files == {name: text.encode() for name, text in files.items()}


def with_file(name, content=""):
    return lambda: zipped([*SKILL.items(), (name, content)])


def link():
    entry = ZipInfo("secrets")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def with_directory_field(offset, layout, value, content="x"):
    """A zip whose directory says something else about its last file."""
    data = bytearray(with_file("big.txt", content)())
    struct.pack_into(layout, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (with_file("../x.py"), "../x.py would land outside"),
        (with_file("a\\..\\..\\x.py"), "would land outside"),
        (with_file("/tmp/x.py"), "would land outside"),
        (with_file("C:\\x.py"), "would land outside"),
        (with_file(link(), "elsewhere"), "secrets is a link"),
        (with_file("helper.pyc"), "helper.pyc is compiled"),
        (with_file("notes.txt", b"\x7fELF\2\1"), "notes.txt is compiled"),
        (with_file("implementation.py"), "implementation.py twice"),
        (with_file("Implementation.PY"), "twice"),
        (with_file("skill.md/x"), "twice"),
        (with_file("nul.txt"), "not every system allows"),
        (with_file("a\u202etxt.py"), r"a\u202etxt.py is a name"),
        (with_file("长" * 100), "too long"),
        (with_file("big.txt", bytes(21 * MB)), "larger than 20 MB"),
        (lambda: with_directory_field(24, "<I", 10, bytes(MB)), "damaged"),
        (lambda: with_directory_field(8, "<H", 1), "password"),
        (lambda: zipped(SKILL | {f"{n}.md": "" for n in range(300)}), "more than 300 files"),
        (lambda: zipped(SKILL, ZIP_BZIP2), "unusual way"),
        (lambda: zipped({"a/skill.md": "", "b/skill.md": ""}), "b/skill.md is not in the folder"),
        (lambda: zipped({}), "no skill.md"),
        (lambda: zipped(SKILL)[:-30], "not a zip file"),
        (lambda: bytes(10 * MB + 1), "larger than 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_its_cause(make, cause):
    with translation.override("en"), pytest.raises(BrokenSkill) as refusal:
        read_archive(make())

    assert cause in str(refusal.value)


def test_a_header_of_nested_brackets_is_refused_without_being_read_to_its_end():
    header = "---\nname: deep\ndescription: x\nextra: " + "[" * 5000 + "]" * 5000 + "\n---\nDo it."

    with pytest.raises(Refused, match="嵌套超过了 32 层"):
        accept("deep", read_archive(zipped({"skill.md": header})).files)
