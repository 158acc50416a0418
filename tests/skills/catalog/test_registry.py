import json
from dataclasses import asdict

import pytest

from skills.calls import titles
from skills.catalog import checking, loader, registry
from tests.skills.catalog.writing import read, write

CLEAN = "---\nname: duty-roster\ndescription: 台账卡顿\npermissions: [admin]\n---\n正文\n"


def saved(root, content, name="SKILL.md"):
    (root / "it").mkdir()
    (root / "it" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root / "it"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("gbk"),
        CLEAN.encode("utf-16"),
        "\n" + CLEAN.replace("---", "---  "),
        CLEAN.replace(": ", "："),
        CLEAN.replace(": ", ":"),
        CLEAN.replace("[admin]", "\n  - admin").replace(" ", "\xa0"),
        CLEAN.replace("name", "Name").replace("permissions", "Permissions"),
        CLEAN.replace("台账卡顿", ">-\n  台账卡顿\nlicense: MIT\nallowed-tools: Bash(git:*) Read"),
        CLEAN.replace("台账卡顿", "台账卡顿\nargument-hint: [day] [team]"),
    ],
)
def test_a_skill_reads_the_same_however_it_was_saved(tmp_path, content):
    skill = read(saved(tmp_path, content, "Skill.MD"))
    assert (skill.name, skill.description, skill.role) == ("duty_roster", "台账卡顿", "admin")
    assert loader.load(skill).body == "正文"


@pytest.mark.parametrize(
    "description", ["Use when: someone asks", "[draft]", '"Roster" and more', "`roster` tool", "One\n  Use when: two"]
)
def test_a_description_need_not_be_valid_yaml(tmp_path, description):
    skill = read(write(tmp_path, description=description, header="permissions:\n  - admin"))
    assert (skill.description, skill.role) == (" ".join(description.split()), "admin")


def test_a_skill_pasted_from_a_web_page_loads(tmp_path):
    lines = [
        "—",
        "name: “screen_grab” # 函数名",
        "description: “截取屏幕” # 用于路由",
        "os: [“windows”, “linux”]",
        "permissions: [“admin”]",
        "—",
        "## 参数",
        "| 参数名 | 类型 | 必填 | 默认值 | 描述 |",
        "| :— | :— | :— | :— | :— |",
        "| `save_path` | string | No | `tmp.png` | 图片保存路径 |",
    ]
    folder = saved(tmp_path, "\n\n".join(lines))
    (folder / "implementation.py").write_text('def screen_grab(save_path="tmp.png"): ...')
    skill = read(folder)
    assert (skill.description, skill.systems, skill.role) == ("截取屏幕", {"windows", "linux"}, "admin")
    expected = loader.load(skill).actions["screen_grab"].expected_args
    assert expected == {"save_path": "str, default 'tmp.png': 图片保存路径"}
    assert checking.check(folder) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "缺少文件头"),
        ("# 标题\n" + "很长的正文\n" * 5000, "缺少文件头"),
        ("---\nname: x\ndescription: y\n\n# Body\n", "没有结束"),
        ("---\nname: x\n" + "很长的正文\n" * 5000 + "---\n", "16 KB"),
        (b"---\nname: \xff\xff\x81\n---\n", "不是文本"),
        ("---\nname: x\n---\n", "没有 description"),
        ("---\nname: ../x\ndescription: y\n---\n", "不能用“../x”"),
        ("---\ndescription: y\npermissions: [admin\n---\n", "permissions 不是有效的 YAML"),
        ("---\ndescription: y\n  permissions: [admin]\n---\n", "顶格"),
        ("---\ndescription: y\n\u3000permissions: [admin]\n---\n", "顶格"),
        ("---\ndescription: y\npermissions: [admin]\npermissions: [user]\n---\n", "两次"),
        ("---\ndescription: y\ntimeout: soon\n---\n", "timeout 格式不对"),
        ("---\ndescription: y\nrouting_hints: {strong_ordered_pairs: [[a]]}\n---\n", "strong_ordered_pairs"),
        ("---\ndescription: y\nos: " + "[" * 6 + "\n---\n", "os 不是有效的 YAML"),
        ("---\ndescription: y\nx: " + "[" * 5000 + "]" * 5000 + "\n---\n", "嵌套超过了 32 层"),
        ("---\ndescription: " + "{" * 5000 + "\n---\n", "嵌套超过了 32 层"),
        ("---\ndescription: y\nmetadata: '" + "[" * 5000 + "'\n---\n", "嵌套超过了 32 层"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_skill_is_named_and_hides_no_other(tmp_path, content, cause):
    broken = saved(tmp_path, content)
    write(tmp_path, "sound")
    index = registry.read_folder(tmp_path, "folder")
    [problem] = index.problems
    assert [skill.name for skill in index.skills] == ["sound"]
    assert problem.path == broken / "SKILL.md"
    assert cause in problem.message


NEEDS = '{"os": ["win32", "darwin"], "requires": {"bins": ["lp"], "anyBins": ["a", "b"], "env": ["KEY"]}}'


@pytest.mark.parametrize(
    "metadata",
    [
        NEEDS,
        f'{{"nanobot":{NEEDS}}}',
        f'\n  {{\n\t"openclaw": {NEEDS},\n  }}',
        f"'{{\"clawdbot\": {NEEDS}}}'",
        "\n  version: 1.0\n  openclaw:\n    os: win32, darwin\n    requires:\n      bins: lp\n      anyBins: [a, b]",
    ],
)
def test_requirements_are_read_from_other_formats(tmp_path, metadata):
    skill = read(write(tmp_path, header=f"metadata: {metadata}"))
    assert "macos, windows" in registry.what_is_missing(skill, "linux", bool)
    assert "lp" in registry.what_is_missing(skill, "macos", {"a"}.__contains__)
    assert "a, b" in registry.what_is_missing(skill, "macos", {"lp"}.__contains__)
    assert registry.what_is_missing(skill, "windows", {"lp", "b"}.__contains__) == ""


@pytest.mark.parametrize(
    ("header", "is_always"),
    [
        ("always: true", True),
        ("metadata: {nanobot: {always: true}}", True),
        ("metadata: {openclaw: {always: true, requires: [curl]}}", False),
        ("metadata: anything\ncommands: [a, b]\nos:\nrouting_hints: null", False),
    ],
)
def test_always_means_what_its_format_means(tmp_path, header, is_always):
    assert read(write(tmp_path, header=header)).is_always_loaded == is_always


@pytest.mark.parametrize("quote", ["", "'"])
def test_routing_hints_may_be_inline_json(tmp_path, quote):
    hints = {
        "task_type": "lookup",
        "strong_markers": ["找人"],
        "strong_ordered_pairs": [["搜索", "联系人"]],
        "weak_markers": ["第一个", "007"],
        "negative_markers": ["no"],
        "requires_primary_marker": True,
    }
    skill = read(write(tmp_path, header=f"routing_hints: {quote}{json.dumps(hints)}{quote}"))
    assert json.loads(json.dumps(asdict(skill.hints))) == hints


@pytest.mark.parametrize(
    ("permissions", "origin", "role", "is_dangerous"),
    [
        ("", "folder", "user", False),
        ("[user, confirm]", "folder", "user", True),
        ("Admin", "folder", "admin", False),
        ("[user，admin]", "folder", "admin", False),
        ("[everyone]", "builtin", "everyone", False),
        ("[everyone]", "store", "user", False),
        ("[everyone, admn]", "builtin", "admin", True),
        ("[user, confrim]", "folder", "admin", True),
        ("{user: false}", "folder", "admin", True),
    ],
)
def test_no_header_widens_access(tmp_path, permissions, origin, role, is_dangerous):
    skill = read(write(tmp_path, header=f"server: true\npermissions: {permissions}"), origin)
    assert (skill.role, skill.is_dangerous, skill.runs_in_server) == (role, is_dangerous, origin == "builtin")


def test_nested_and_linked_folders_are_found_once_and_clutter_is_not(tmp_path):
    root = tmp_path / "root"
    for name in ("ops/deep/one", "ops/deep/one/references/sample", ".git/two", "__MACOSX/three"):
        write(root, name)
    (root / "linked").symlink_to(write(tmp_path, "four"))
    (root / "ops" / "up").symlink_to(root)
    (root / "self").symlink_to(root / "self")
    index = registry.read_folder(root, "folder")
    assert ([skill.name for skill in index.skills], index.problems) == (["four", "one"], [])


def test_a_built_in_keeps_its_name_and_a_missing_folder_is_told(tmp_path, settings):
    settings.QINGHAI_SKILL_PATHS = [tmp_path, tmp_path, tmp_path / "gone"]
    rival = write(tmp_path, "Contact-Resolver")
    index = registry.index()
    assert [skill.origin for skill in index.skills if skill.name == "contact_resolver"] == ["builtin"]
    assert [problem.path for problem in index.problems] == [rival / "skill.md", tmp_path / "gone"]


def test_only_headers_are_read_and_only_when_they_change(tmp_path):
    big = write(tmp_path, "big", code="not Python at all")
    with (big / "skill.md").open("ab") as stream:
        stream.write(b"\xff" * 300_000)
    write(tmp_path, "edited")
    before = registry.read_folder(tmp_path, "folder").skills
    write(tmp_path, "edited", description="Changed")
    write(tmp_path, "new")
    after = registry.read_folder(tmp_path, "folder").skills
    assert after[0] is before[0]
    assert [skill.description for skill in after[1:]] == ["Changed", "A demonstration"]
    assert checking.check(big) == ["skill.md 超过了 256 KB。"]


def test_every_built_in_call_has_words_for_people():
    skills = registry.read_folder(registry.BUILTIN, "builtin").skills
    actions = [action for skill in skills for action in loader.load(skill).actions.values()]

    assert {action.name for action in actions} == set(titles.BUILTIN)
    assert [(action.name, each.name) for action in actions for each in action.parameters if not each.label] == []
