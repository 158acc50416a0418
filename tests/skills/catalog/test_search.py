import re

import pytest

from sandbox.bench.routing import OBLIQUE, TUNING, score
from skills.catalog import registry
from skills.catalog.search import is_clear_match, shortlist
from tests.skills.catalog.writing import write

SKILLS = {
    "people": (
        "解析同事",
        "{task_type: directory_lookup, strong_markers: [找人], strong_ordered_pairs: [[搜索, 联系人]], "
        "weak_markers: [第一个], negative_markers: [日历]}",
    ),
    "wipe_disk": ("格式化磁盘", "{strong_markers: [抹掉], weak_markers: [磁盘], requires_primary_marker: true}"),
    "logs": ("Tails a file", "{strong_markers: [log]}"),
    "expenses": ("提交报销单", "{}"),
    "approvals": ("Approves pending requests", "{}"),
    "agenda": ("查看日历", "{}"),
}


@pytest.fixture(scope="module")
def skills(tmp_path_factory):
    root = tmp_path_factory.mktemp("skills")
    for name, (description, hints) in SKILLS.items():
        write(root, name, description=description, header=f"routing_hints: {hints}")
    return registry.read_folder(root, "folder").skills


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("第一个", {"people"}),
        ("lookup", {"people"}),
        ("同事的日历", {"agenda"}),
        ("找人，再看日历", {"people", "agenda"}),
        ("磁盘", set()),
        ("帮我抹掉", {"wipe_disk"}),
        ("wipe-disk", {"wipe_disk"}),
        ("我垫付了打车费", {"expenses"}),
        ("reimburse me", {"expenses"}),
        ("ＡＰＰＲＯＶＩＮＧ", {"approvals"}),
        ("你好，帮我一下", set()),
        ("", set()),
    ],
)
def test_the_shortlist_holds_only_what_matches(skills, text, names):
    assert {skill.name for skill in shortlist(text, skills)} == names


def test_a_strong_marker_outranks_a_description(skills):
    assert [skill.name for skill in shortlist("找人报销", skills, size=1)] == ["people"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("搜索一下联系人", ["people"]),
        ("联系人搜索", []),
        ("第一个", []),
        ("找人看日历", []),
        ("看下Logs吧", ["logs"]),
        ("login to the blog", []),
    ],
)
def test_a_clear_match_takes_a_strong_hint_and_no_negative_one(skills, text, names):
    assert [skill.name for skill in skills if is_clear_match(text, skill)] == names


@pytest.mark.parametrize(("cases", "floors"), [(TUNING, (95, 94)), (OBLIQUE, (74, 70))])
def test_routing_keeps_its_measured_rates(cases, floors):
    """The floors are two points under the measured rates, since rewording a built-in skill can move a case."""
    hinted, bare = map(int, re.findall(r"first five (\d+)%", "\n".join(score(cases))))
    assert hinted >= floors[0]
    assert bare >= floors[1]
