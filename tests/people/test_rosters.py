import io
import json
from pathlib import Path

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.utils import translation

from people.identity import ensure_person
from people.models import Change, Department, Person
from people.rosters import exporting, reading
from people.rosters.columns import RosterError
from people.rosters.importing import import_roster
from tests.factories import PersonFactory

pytestmark = pytest.mark.django_db

SAMPLES = Path(__file__).with_name("rosters")
CLEAN = (SAMPLES / "clean.csv").read_text(encoding="utf-8-sig")
COMPANY = [
    ("001", "周建国", "总经办", "boss", None, "ou_0001"),
    ("002", "吴敏", "研发部", "department_head", "周建国", "ou_0002"),
    ("003", "李雷", "研发部", "team_lead", "吴敏", "ou_0003"),
    ("004", "张三", "研发部", "employee", "李雷", "ou_0004"),
    ("005", "王喆", "研发部", "employee", "李雷", "ou_0005"),
    ("006", "张三", "市场部", "employee", "孙悦", "ou_0006"),
    ("007", "孙悦", "市场部", "department_head", "周建国", "ou_0007"),
]
ENGLISH = "Staff No., NAME ,Department,Team,Job Title,Level,Reports To,E-mail,Open ID\n" + CLEAN.split("\n", 1)[1]
FILES = {
    **{name: (SAMPLES / name).read_bytes() for name in ("clean.csv", "excel-gbk.csv", "title-and-gaps.xlsx")},
    "semicolons under a title": f"花名册, 三月\n\n{CLEAN.replace(',', ' ; ')};;;\n合计;7\n".encode(),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "English": ENGLISH.replace("组长,吴", "Team Lead,吴").replace(",003,", ",3,").encode("utf-8-sig"),
}


@pytest.fixture(autouse=True)
def in_english(settings, monkeypatch):
    settings.LANGUAGE_CODE = "en"
    for command in ("import_people", "export_people"):
        monkeypatch.setattr(f"qinghai.management.commands.{command}.prepare_database", lambda: None)
    with translation.override("en"):
        yield


def company():
    columns = ("staff_number", "name", "department", "org_level", "manager", "open_id")
    return sorted(tuple(person[column] for column in columns) for person in exporting.as_records())


def load(text):
    return str(import_roster(text.encode()))


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_people_and_again_changes_nothing(name):
    assert str(import_roster(FILES[name])) == "7 added, 0 changed, 0 unchanged."
    assert company() == COMPANY
    assert Change.objects.all().delete()[0]
    assert load(CLEAN) == "0 added, 0 changed, 7 unchanged."
    assert (Change.objects.count(), Person.history.count()) == (0, 7)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ((SAMPLES / "refuse-cycle.csv").read_bytes(), "Row 2: .*周建国 → 李雷 → 吴敏 → 周建国"),
        ((SAMPLES / "refuse-ambiguous-manager.csv").read_bytes(), r"Row 6: .*张三 \(研发部 004\), 张三 \(市场部 006\)"),
        ("姓名,上级\n甲,甲", "Row 2: .*circle"),
        ("姓名,上级\n甲,\n\n乙,丙", "Row 4: .*“丙” is neither"),
        ("姓名,层级\n甲,P7", "Row 2: “P7” is not one of"),
        ("姓名,工号\n甲,1\n乙,1", "Row 3: .*row 2"),
        ("姓名,部门\n甲,研发\n甲,研发", "Row 3: .*row 2"),
        ("姓名,工号\n,1", "Row 2: The name is missing"),
        ("姓名,工号\n甲,1.23457E+11", "Row 2: .*not a valid staff_number"),
        ("姓名,邮箱\n甲,nobody", "Row 2: .*not a valid email"),
        ("姓名,职位\n甲,经理,研发", "Row 2: It has more cells"),
        ('姓名,职位\n甲,"经理\n乙,职员', "Row 2: A quotation mark"),
        ("姓名,Name\n甲,Jia", "Row 1: These columns mean the same"),
        ("姓名\n" + "甲" * 101, "Row 2: .*over 100"),
        ("甲,乙", "No header"),
        ("", "No header"),
        ("姓名", "nobody below"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
        pytest.param(b"x" * (reading.MOST_BYTES + 1), "at most 5 MB", id="too many bytes"),
        pytest.param("name\n" + "a\n" * 30_000, "20000 rows", id="too many rows"),
    ],
)
def test_a_refused_roster_names_row_and_cause_and_stores_nothing(tmp_path, data, cause):
    (tmp_path / "roster").write_bytes(data.encode() if isinstance(data, str) else data)
    with pytest.raises(CommandError, match=cause):
        call_command("import_people", tmp_path / "roster")
    assert not Person.objects.exists()
    assert not Department.objects.exists()


def test_a_later_roster_changes_only_what_it_says():
    PersonFactory(person_id="by-hand", display_name="吴敏", tone_hint="直接")
    ensure_person("feishu", "ou_0004")
    assert load(CLEAN) == "6 added, 1 changed, 0 unchanged."
    assert Person.objects.count() == 7

    load("姓名,open_id\n王哲,ou_0005")
    assert (
        load("工号,姓名,上级,状态,open_id\n5,王哲,孙悦,,ou_new\n4,张三,李雷,离职,")
        == "0 added, 2 changed, 0 unchanged."
    )
    assert company()[4] == ("005", "王哲", "研发部", "employee", "孙悦", "ou_new")
    assert Person.objects.get(status="left").external_ids["staff_number"] == "004"
    assert Person.objects.get(pk="by-hand").tone_hint == "直接"
    for roster, cause in [
        ("姓名,上级\n周建国,王哲", "circle"),
        ("姓名,职位\n张三,经理", "could be any of"),
        ("姓名,工号,邮箱\n李雷,003,wu@example.com", "different people"),
    ]:
        with pytest.raises(RosterError, match=cause):
            load(roster)


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_an_export_stays_text_and_imports_back_unchanged(language):
    load(CLEAN)
    twins = PersonFactory.create_batch(2, display_name="=1+1", title="'007", team="+86  组")
    PersonFactory(report_to=twins[1], status="left")
    before = exporting.as_records()
    with translation.override(language):
        files = exporting.as_csv(), exporting.as_xlsx()
    assert "'=1+1" in files[0].decode()
    assert "'001" in files[0].decode()
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(files[1])).active for cell in row if cell.value]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    for data in files:
        assert str(import_roster(data)) == "0 added, 0 changed, 10 unchanged."
    assert exporting.as_records() == before


def test_the_commands_import_and_print_people_by_name(capsys):
    call_command("import_people", SAMPLES / "clean.csv", dry_run=True)
    assert not Person.objects.exists()
    call_command("import_people", SAMPLES / "clean.csv")
    ensure_person("feishu", "ou_stranger")
    capsys.readouterr()
    call_command("export_people")
    people = json.loads(capsys.readouterr().out)
    assert [person["name"] for person in people] == sorted(person[1] for person in COMPANY)
    assert people[1].items() >= {"name": "周建国", "title": "总经理", "manager": None, "org_level": "boss"}.items()


def test_queries_do_not_grow_with_each_row(django_assert_max_num_queries):
    rows = "".join(f"{n},同事{n},研发部,{n // 2 or ''},ou_{n}\n" for n in range(1, 201))
    with django_assert_max_num_queries(60):
        assert load(f"工号,姓名,部门,上级,open_id\n{rows}").startswith("200 added")


def test_the_admin_previews_before_it_stores(admin_client):
    page = "/admin/people/person/import/"
    refused = admin_client.post(page, {"file": io.BytesIO(b"name,manager\n<b>,<i>")})
    assert "&lt;i&gt;" in refused.text
    preview = admin_client.post(page, {"file": io.BytesIO(FILES["excel-gbk.csv"])})
    assert "王喆" in preview.text
    assert "out of date" in admin_client.post(page, {"confirm": "another file"}).text
    assert not Person.objects.exists()
    assert admin_client.post(page, {"confirm": preview.context["digest"]}).status_code == 302
    assert company() == COMPANY
    assert {edit.history_user.username for edit in Person.history.all()} == {"admin"}
    assert "王喆" in admin_client.get("/admin/people/person/export.csv/").text
    assert admin_client.get("/admin/people/person/export.xlsx/").content.startswith(b"PK")


def test_a_reused_staff_number_does_not_take_over_a_record():
    import_roster("工号,姓名,feishu_open_id\n001,张三,ou_a\n".encode())

    with pytest.raises(RosterError, match="on record for 张三"):
        import_roster("工号,姓名,feishu_open_id\n001,新人,ou_new\n".encode())
    import_roster("工号,姓名,feishu_open_id\n001,张珊,ou_a\n".encode())
    assert Person.objects.get().display_name == "张珊"


def test_a_cell_merged_down_counts_for_each_of_its_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["花名册"],
        ["姓名", "部门", "直属上级"],
        ["李雷", "研发"],
        ["张三", None, "李雷"],
        ["王五"],
        ["周建国"],
    ):
        book.active.append(row)
    for cells in ("A1:C1", "B3:B5", "C4:C5"):
        book.active.merge_cells(cells)
    book.save(file)
    import_roster(file.getvalue())

    assert set(Person.objects.values_list("display_name", "department__name", "report_to__display_name")) == {
        *(("李雷", "研发", None), ("张三", "研发", "李雷"), ("王五", "研发", "李雷"), ("周建国", None, None))
    }


def with_a_stray_cell(address):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["姓名"])
    book.active.append(["张三"])
    book.active[address] = "x"
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("address", ["XFD1048576", "XFD3", "A1048576"])
def test_a_stray_cell_is_refused_without_reading_up_to_it(address):
    with pytest.raises(RosterError, match="far below or beside"):
        import_roster(with_a_stray_cell(address))


def test_millions_of_blank_lines_are_passed_over_at_the_end_and_refused_in_the_middle():
    blank = b"\n" * 4_000_000
    with pytest.raises(RosterError, match="No header"):
        import_roster(blank)
    with pytest.raises(RosterError, match="far below or beside"):
        import_roster(b"Name\n" + blank + b"Li")
    assert len(import_roster(b"Name\nLi" + blank).added) == 1
