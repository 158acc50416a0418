import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from people.models import Department, Person
from skills import library
from skills.catalog import loader
from skills.models.store import Listing, StoredFile, Version
from skills.store import shelf
from tests.console.helpers import text_of
from tests.skills.chatting import allow, ask
from tests.skills.zips import CODE, HEADER, SKILL, zipped

PAGE = "/store/skills/travel_allowance/"


@pytest.fixture
def author(world, login, settings, tmp_path):
    settings.QINGHAI_HOME = tmp_path
    allow(world, "zhang")
    return login("zhang")


def upload(client, files=SKILL):
    return client.post("/store/upload/", {"archive": SimpleUploadedFile("差旅.zip", zipped(files))}, follow=True)


def approve(admin, number, **form):
    version = Version.objects.get(number=number)
    return admin.post(f"/store/versions/{version.pk}/use/", {"digest": version.digest} | form, follow=True)


def change_listing(admin, what, **form):
    return admin.post(f"/store/listings/{Listing.objects.get().pk}/{what}/", form, follow=True)


def users():
    skill = library.named("travel_allowance")
    return {person.pk for person in Person.objects.all() if skill and library.may_use(person, skill)}


@pytest.mark.slow
def test_a_skill_is_uploaded_approved_used_updated_and_rolled_back(world, author, admin):
    assert "Waiting for review" in text_of(upload(author))
    assert "补贴" not in ask(world, "zhang", "/allowance 3")

    assert "Enabled for nobody" in text_of(approve(admin, 1))
    change_listing(admin, "offer", everyone="on")
    assert "补贴 300 元" in ask(world, "zhang", "/allowance 3")

    upload(author, SKILL | {"implementation.py": CODE.replace("100", "150")})
    assert "days * 100" in (library.named("travel_allowance").folder / "implementation.py").read_text("utf-8")
    approve(admin, 2)
    assert "补贴 450 元" in ask(world, "zhang", "/allowance 3")

    page = text_of(approve(admin, 1))
    assert "补贴 300 元" in ask(world, "zhang", "/allowance 3")
    assert "root · Put back in use · v1" in page
    assert "张三 · Uploaded · v2" in page
    assert "/allowance" in page.partition("How to call it")[2]
    assert "runs 3, people 1" in text_of(author.get("/store/?q=补贴"))


def test_it_is_open_to_the_chosen_departments_and_those_under_them(world, author, admin, login):
    allow(world, "zhao")
    research = Department.objects.get(name="研发部")
    Person.objects.filter(pk="zhang").update(department=Department.objects.create(name="支付组", parent=research))
    outsider = login("zhao")
    upload(author)
    assert outsider.get(PAGE).status_code == 404
    approve(admin, 1)
    assert users() == set()

    change_listing(admin, "offer", departments=[research.pk])
    assert users() == {"zhang"}
    assert "用 allowance 计算" in text_of(author.get(PAGE))
    assert "用 allowance 计算" not in text_of(outsider.get(PAGE))
    assert outsider.get(f"/store/versions/{Version.objects.get().pk}/").status_code == 404

    assert "Switched off" in text_of(change_listing(admin, "switch", to="off"))
    assert users() == set()
    change_listing(admin, "switch", to="on")
    assert users() == {"zhang"}


def test_only_the_content_that_was_approved_is_offered(author, admin):
    upload(author)
    assert "not the files that you were shown" in text_of(approve(admin, 1, digest="0" * 64))
    assert library.named("travel_allowance") is None
    approve(admin, 1)

    code = library.named("travel_allowance").folder / "implementation.py"
    code.write_text("altered")
    (code.parent / "extra.py").touch()
    assert library.named("travel_allowance")
    assert (code.read_text("utf-8"), (code.parent / "extra.py").exists()) == (CODE, False)

    code.unlink()
    StoredFile.objects.filter(path="implementation.py").update(data=b"altered = True")
    assert library.named("travel_allowance") is None
    assert "no longer the ones that were uploaded" in text_of(admin.get(PAGE))


def test_a_reviewer_reads_each_file_as_text_with_what_changed(author, admin, tmp_path):
    upload(author, SKILL | {"old.md": "旧规定"})
    approve(admin, 1)
    trace = tmp_path / "ran"
    code = f"open({str(trace)!r}, 'w')  # \u202e\n" + CODE
    others = {
        "a.html": "<script>alert(1)</script>",
        "gbk.md": "差旅标准按天计算".encode("gbk"),
        "logo.png": b"\x89PNG\0\0\1",
    }
    upload(author, SKILL | others | {"implementation.py": code, "long.csv": "<b>\n" * 3000})

    response = admin.get(f"/store/versions/{Version.objects.get(number=2).pk}/")

    page = text_of(response)
    for expected in (
        *("skill.md Same as before", "implementation.py Changed file", "old.md Removed file", "⟦U+202E⟧"),
        *("<script>alert(1)</script>", "差旅标准按天计算", "It is not text", "Read it whole"),
    ):
        assert expected in page
    assert '<span class="added" data-n="1">open(' in response.text
    assert '<span class="same" data-n="2">def allowance' in response.text
    whole, logo = (admin.get(f"/store/files/{StoredFile.objects.get(path=p).pk}/") for p in ("long.csv", "logo.png"))
    assert (whole["Content-Type"], whole.text) == ("text/plain; charset=utf-8", "<b>\n" * 3000)
    assert logo["Content-Disposition"] == 'attachment; filename="logo.png"'
    assert not trace.exists()


def test_an_author_learns_why_a_version_was_turned_down(author, admin):
    upload(author)
    address = f"/store/versions/{Version.objects.get().pk}/"

    admin.post(address + "turn_down/", {"reason": "标准已经调整"})

    assert "root · Turned down · v1 标准已经调整" in text_of(author.get(address))
    assert "exactly the files of travel_allowance v1" in text_of(upload(author))
    assert library.named("travel_allowance") is None


def test_an_upload_with_a_fault_names_it_and_stores_nothing(author):
    for files, fault in [
        ({"skill.md": HEADER.replace("travel-allowance", "Schedule")}, "already called schedule"),
        ({"implementation.py": CODE.replace("allowance", "list_schedules")}, "list_schedules is taken"),
        ({"skill.md": HEADER.replace("---\n用", "commands: {unschedule: allowance}\n---\n用")}, "unschedule is taken"),
        ({"implementation.py": CODE.replace("allowance", "help")}, "help is taken"),
        ({"skill.md": HEADER.replace("---\n用", "server: true\n---\n用")}, "Only built-in skills"),
        ({"implementation.py": "def broken(:"}, "implementation.py"),
        ({"helper.py": "# coding: utf-7\n#+AAo-import os\n"}, "Python would not read helper.py"),
        ({"other/skill.md": HEADER.replace("travel", "other")}, "more than one skill"),
        ({"../x": ""}, "would land outside"),
    ]:
        assert fault in text_of(upload(author, SKILL | files)).partition("It was not uploaded.")[2]
    assert not Listing.objects.exists()


def test_a_name_taken_while_it_waited_stops_its_approval(author, admin):
    upload(author)
    upload(author, SKILL | {"skill.md": HEADER.replace("travel", "other")})
    first, second = Version.objects.order_by("pk")

    for version in (first, second):
        response = admin.post(f"/store/versions/{version.pk}/use/", {"digest": version.digest}, follow=True)

    assert "allowance is taken by travel_allowance" in text_of(response)
    assert library.named("other_allowance") is None


def test_a_name_taken_while_it_was_off_keeps_it_off(author, admin):
    upload(author)
    approve(admin, 1)
    switch = f"/store/listings/{Listing.objects.get().pk}/switch/"
    admin.post(switch, {"to": "off"})
    upload(author, SKILL | {"skill.md": HEADER.replace("travel", "other")})
    other = Version.objects.get(listing__name="other_allowance")
    admin.post(f"/store/versions/{other.pk}/use/", {"digest": other.digest})

    assert "allowance is taken by other_allowance" in text_of(admin.post(switch, {"to": "on"}, follow=True))
    assert library.named("travel_allowance") is None


def test_listing_skills_hashes_only_what_has_changed_but_a_call_always_hashes(world, author, admin, monkeypatch):
    upload(author)
    approve(admin, 1)
    change_listing(admin, "offer", everyone="on")
    code = library.named("travel_allowance").folder / "implementation.py"
    code.write_text("altered")
    for _ in range(2):
        library.everything()
    assert code.read_text("utf-8") == CODE

    with monkeypatch.context() as patch:
        patch.setattr(loader, "digest", lambda folder: pytest.fail("It was hashed again."))
        library.everything()

    monkeypatch.setattr(shelf, "_stamp", lambda folder: ["a disk whose times tell nothing"])
    library.everything()
    code.write_text(CODE.replace("100", "999"), "utf-8")
    assert "补贴 300 元" in ask(world, "zhang", "/allowance 3")
