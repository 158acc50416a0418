"""A data source's password is readable only with the data key, which no backup holds."""

import io
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from operations.doctor import records
from skills.models.office import DataSource
from tests.skills.chatting import allow, ask


@pytest.fixture
def source(db):
    return DataSource.objects.create(name="ERP", database="erp", host="127.0.0.1", port=9, password="s3cret-口令")


@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_neither_the_password_nor_its_key(source, settings, tmp_path):
    key, settings.QINGHAI_HOME, file = settings.QINGHAI_DATA_KEY, tmp_path, tmp_path / "backup.zip"
    (tmp_path / "data_key").write_text(key)
    call_command("backup", file)
    with ZipFile(file) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert ("ERP" in everything, "s3cret" in everything, key in everything) == (True, False, False)

    settings.QINGHAI_DATA_KEY = "another server's"
    call_command("restore", file, "--replace", stdout=(printed := io.StringIO()))
    assert "The password of the report database ERP cannot be read" in printed.getvalue()

    settings.QINGHAI_DATA_KEY = key
    assert DataSource.objects.get().password == "s3cret-口令"
    assert list(records.passwords()) == []


def test_without_its_key_a_password_is_asked_for_again(world, source, settings, admin_client):
    source.reports.create(name="库存", sql="SELECT 1", is_for_everyone=True)
    allow(world, "zhao")
    settings.QINGHAI_DATA_KEY = "another server's"
    page = f"/admin/skills/datasource/{source.pk}/change/"
    form = {"name": "ERP", "kind": "postgresql", "database": "erp", "host": "127.0.0.1", "port": 9}

    assert "请管理员重新输入" in ask(world, "zhao", "/report 库存")
    assert [each.grade for each in records.passwords()] == ["FAULT"]
    assert "数据密钥" in admin_client.post(page, form).text
    admin_client.post(page, form | {"new_password": "typed again"})
    assert DataSource.objects.get().password == "typed again"
