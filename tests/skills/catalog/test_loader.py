import pytest

from skills.catalog import loader
from skills.catalog.actions import WrongArguments
from skills.catalog.skill import BrokenSkill
from tests.skills.catalog.writing import load, read, write

TYPED = """
    raise SystemExit("reading a skill must not run it")
    Period = Literal[7, 30]
    LINES = 50

    def run(context, path, day: "date", lines=LINES, *, period: Period = 7, rate: float = 1, loud=False,
            who: typing.Optional[List[ContactId]] = None, at: datetime | None = None):
        '''Reads a log.

        And more.'''
"""
NEEDED = {"path": "a.log", "day": "2026-03-16"}


@pytest.mark.parametrize(
    ("code", "shortcuts"),
    [
        (None, {}),
        ("def run(): ...\ndef helper(x: Path): ...", {"demo": "run"}),
        ("def demo(): ...\ndef run(): ...", {"demo": "demo"}),
        ("def a(): ...\nasync def b(): ...\ndef _c(): ...", {"a": "a", "b": "b"}),
        ("__all__ = ['b', 'run']\ndef a(): ...\ndef b(): ...\ndef run(): ...", {"b": "b", "demo": "run"}),
    ],
)
def test_which_functions_are_shortcuts(tmp_path, code, shortcuts):
    assert {name: action.function for name, action in load(tmp_path, code=code).actions.items()} == shortcuts


def test_run_is_an_argument_except_in_a_server_skill(tmp_path):
    folder = write(tmp_path, header="server: true", code="def go(run, text: str): ...")
    for origin, names in (("builtin", ["text"]), ("folder", ["run", "text"])):
        assert list(loader.load(read(folder, origin)).actions["go"].expected_args) == names


def test_arguments_become_json_of_their_types_with_defaults(tmp_path):
    action = load(tmp_path, code=TYPED).actions["demo"]
    given = {"path": 7, "day": "2026-03-16", "period": "30", "rate": None, "loud": "是", "who": "p1"}
    assert action.validate({**given, "at": "2026-03-16 15:00"}) == {
        "path": "7",
        "day": "2026-03-16",
        "lines": 50,
        "period": 30,
        "rate": 1.0,
        "loud": True,
        "who": ["p1"],
        "at": "2026-03-16T15:00:00",
    }
    assert action.validate({**action.example, "lines": "20"})["lines"] == 20
    assert action.summary == "Reads a log."
    kinds = {each.name: (each.is_text, each.is_list, each.is_contact) for each in action.parameters}
    assert (kinds["path"], kinds["who"]) == ((True, False, False), (False, True, True))


@pytest.mark.parametrize(
    ("args", "fault"),
    [
        ({"file": "a.log"}, "没有名为 file 的参数。 缺少参数 path。 缺少参数 day。"),
        ({**NEEDED, "context": "x"}, "没有名为 context"),
        ({**NEEDED, "lines": "many"}, "lines 应为 int"),
        ({**NEEDED, "lines": True}, "lines 应为 int"),
        ({**NEEDED, "rate": "nan"}, "rate 应为 float"),
        ({**NEEDED, "period": 8}, "period 应为 Literal[7, 30]"),
        ({**NEEDED, "at": "20260316"}, "at 应为 datetime"),
        ({**NEEDED, "path": ["a"]}, "path 应为 str"),
        ({**NEEDED, "path": "\ud800"}, "path 应为 str"),
        ({**NEEDED, "path": "a\0b"}, "path 应为 str"),
        (["a.log"], "名称和值"),
    ],
)
def test_wrong_arguments_are_refused_by_name(tmp_path, args, fault):
    with pytest.raises(WrongArguments) as refusal:
        load(tmp_path, code=TYPED).actions["demo"].validate(args)
    assert fault in str(refusal.value)


def test_a_table_describes_the_shortcut_in_its_heading_or_else_all(tmp_path):
    body = """
        | Parameter | Description |
        |---|---|
        | `text` | Any words |

        ## 用send发送
        ### 参数
        | 参数名 | 描述 |
        |---|---|
        | `text` | 正文 \\| 标题 |

        ## Rates
        | Name | Description |
        |---|---|
        | text | Not a parameter |
    """
    actions = load(tmp_path, body=body, code="def send(text): ...\ndef find(text): ...").actions
    assert [action.parameters[0].description for action in actions.values()] == ["正文 | 标题", "Any words"]


@pytest.fixture
def with_references(tmp_path):
    folder = write(tmp_path)
    (folder / "references").mkdir()
    (folder / "references" / "x.md").write_bytes("候选人的选择规则".encode("gbk"))
    (folder / "FORMS.md").write_text("forms")
    (folder / ".env").write_text("private")
    (tmp_path / "outside.md").write_text("private")
    (folder / "references" / "link.md").symlink_to(tmp_path / "outside.md")
    (folder / "references" / "up").symlink_to(tmp_path)
    return read(folder)


def test_a_reference_is_read_by_any_name_that_a_body_gives_it(with_references):
    assert loader.load(with_references).references == ["FORMS.md", "references/x.md"]
    for name in ("x.md", "./references/x.md", "{baseDir}/references/x.md", "skills/demo/references/x.md"):
        assert loader.read_reference(with_references, name) == "候选人的选择规则"


def test_a_reference_never_leaves_its_folder(with_references, tmp_path):
    outside = str(tmp_path / "outside.md")
    for name in ("../outside.md", "references/link.md", "references/up/outside.md", outside, ".env", "", "a\0"):
        with pytest.raises(BrokenSkill, match="没有名为"):
            loader.read_reference(with_references, name)


def test_the_digest_follows_names_and_content_but_not_bytecode(tmp_path):
    folder = write(tmp_path, code="def run(): ...")
    first = loader.digest(folder)
    (folder / "__pycache__").mkdir()
    (folder / "__pycache__" / "implementation.pyc").write_bytes(b"x")
    assert loader.digest(folder) == first
    (folder / "implementation.py").write_text("def run(): 1")
    second = loader.digest(folder)
    (folder / "implementation.py").rename(folder / "other.py")
    assert len({first, second, loader.digest(folder)}) == 3


def test_a_folder_past_the_limit_is_refused(tmp_path):
    folder = write(tmp_path)
    with (folder / "dump.bin").open("wb") as stream:
        stream.truncate(loader.MAX_FOLDER_BYTES + 1)
    with pytest.raises(BrokenSkill, match="100 MB"):
        loader.load(read(folder))
