import pytest
from django.utils import timezone

from facts.models import Source, TrackerColumns, WorkItem
from tests.console.helpers import text_of

PAGES = "/admin/facts/source/"
GUID = "0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d"
LIST = f"https://applink.feishu.cn/client/todo/task_list?guid={GUID}"
TABLE = "https://acme.feishu.cn/base/basTracker?table=tbl1"
COLUMNS = {"title": "事项", "owner": "负责人", "due": "截止", "status": "状态"}


@pytest.fixture(autouse=True)
def in_english(settings):
    settings.LANGUAGE_CODE = "en"


def form(kind, address, **columns):
    """What a browser sends, the hidden mapping with its defaults included."""
    columns = {"done_values": "已完成", "cancelled_values": "已取消", **columns}
    return {
        **{"name": "跟踪", "kind": kind, "address": address, "is_enabled": "on", "poll_minutes": 60},
        **{"columns-TOTAL_FORMS": 1, "columns-INITIAL_FORMS": int("id" in columns)},
        **{f"columns-0-{name}": value for name, value in columns.items()},
    }


def test_a_bitable_needs_its_columns(admin_client):
    refused = admin_client.post(f"{PAGES}add/", form("bitable", TABLE))
    assert refused.context["inline_admin_formsets"][0].formset.errors[0].keys() == COLUMNS.keys()
    assert not Source.objects.exists()

    admin_client.post(f"{PAGES}add/", form("bitable", f"{TABLE}&view=vewMine", **COLUMNS))
    assert (Source.objects.get().address, Source.objects.get().columns.owner) == (TABLE, "负责人")


@pytest.mark.parametrize(
    ("kind", "address"), [("task_list", GUID), ("directory", ""), ("gitlab", "shop/pay/api.v2"), ("chat", "oc_1a")]
)
def test_other_kinds_pass_over_a_half_filled_mapping(admin_client, kind, address):
    admin_client.post(f"{PAGES}add/", form(kind, address, title="事项"))

    assert (Source.objects.get().address, TrackerColumns.objects.count()) == (address, 0)


def test_a_source_that_never_worked_can_become_another_kind(admin_client):
    admin_client.post(f"{PAGES}add/", form("bitable", TABLE, **COLUMNS))
    columns = TrackerColumns.objects.get()
    admin_client.post(f"{PAGES}{columns.source_id}/change/", form("task_list", LIST, id=columns.pk, title=""))

    assert (Source.objects.get().address, TrackerColumns.objects.count()) == (GUID, 0)


@pytest.mark.parametrize(
    ("kind", "address", "cause"),
    [
        ("task_list", "支付清单", "No list's guid"),
        ("task_list", "https://[broken", "No list's guid"),
        ("task_list", LIST.replace("task_list", "detail"), "the link of one task"),
        ("task_list", "", "Say which one"),
        ("bitable", "https://acme.feishu.cn/sheets/sht1?table=tbl1", "not the link of a Bitable"),
        ("bitable", "https://acme.feishu.cn/wiki/wik1", "names no table"),
        ("gitlab", "https://gitlab.example.com/shop/backend", "without the host"),
        ("approval", "报销 单", "approval_code"),
        ("chat", "研发群", "starts with oc_"),
        ("leave", "all", "Leave this empty"),
    ],
)
def test_a_bad_address_is_refused_with_its_one_cause(admin_client, kind, address, cause):
    [error] = admin_client.post(f"{PAGES}add/", form(kind, address, **COLUMNS)).context["errors"][0]

    assert cause in error


def test_a_list_is_not_watched_twice_under_two_spellings(admin_client):
    admin_client.post(f"{PAGES}add/", form("task_list", GUID.upper()))

    assert "That is watched already." in text_of(admin_client.post(f"{PAGES}add/", form("task_list", LIST)))


def test_a_source_that_has_worked_keeps_its_kind_and_address(admin_client):
    source = Source.objects.create(name="支付", kind="task_list", address=GUID, last_success_at=timezone.now())
    assert "itle column" not in text_of(admin_client.get(f"{PAGES}{source.pk}/change/"))

    admin_client.post(f"{PAGES}{source.pk}/change/", form("bitable", TABLE, **COLUMNS))
    assert Source.objects.values_list("name", "kind", "address").get() == ("跟踪", "task_list", GUID)


def test_the_list_shows_an_error_only_while_it_stands(admin_client):
    Source.objects.create(name="甲", kind="directory", last_error="still wrong")
    Source.objects.create(name="乙", kind="leave", last_error="mended since", working_since=timezone.now())
    page = text_of(admin_client.get(PAGES))

    assert ("still wrong" in page, "mended since" in page) == (True, False)


def test_a_source_with_items_is_switched_off_rather_than_deleted(admin_client):
    used = Source.objects.create(name="甲", kind="task_list", address=GUID)
    unused = Source.objects.create(name="乙", kind="bitable", address=TABLE)
    TrackerColumns.objects.create(source=unused, **COLUMNS)
    WorkItem.objects.create(pk="task:1", title="方案", origin=used)

    assert "Switch it off" in text_of(admin_client.post(f"{PAGES}{used.pk}/delete/", {"post": "yes"}, follow=True))
    admin_client.post(f"{PAGES}{unused.pk}/delete/", {"post": "yes"})
    assert Source.objects.get() == used


def test_poll_now_passes_over_what_is_switched_off(admin_client):
    on = Source.objects.create(name="甲", kind="directory", due_at=None)
    off = Source.objects.create(name="乙", kind="leave", due_at=None, is_enabled=False)
    page = admin_client.post(PAGES, {"action": "poll_now", "_selected_action": [on.pk, off.pk]}, follow=True)

    assert "switched off is not polled" in text_of(page)
    assert Source.objects.exclude(due_at=None).get() == on


@pytest.mark.parametrize(("kind", "address", "minutes"), [("directory", "", 1440), ("task_list", GUID, 60)])
def test_the_directory_is_polled_daily_unless_the_admin_says_otherwise(admin_client, kind, address, minutes):
    assert admin_client.get(f"{PAGES}add/").context["adminform"].form["poll_minutes"].value() is None
    admin_client.post(f"{PAGES}add/", form(kind, address) | {"poll_minutes": ""})
    assert (Source.objects.get().poll_minutes, Source.objects.get().is_written_to) == (minutes, False)


@pytest.mark.parametrize(
    ("given", "fault"),
    [(form("approval", "A-1"), "does not write to this kind"), (form("bitable", TABLE, **COLUMNS), "a text column")],
)
def test_writing_back_is_switched_on_only_where_it_can_work(admin_client, given, fault):
    assert fault in text_of(admin_client.post(f"{PAGES}add/", given | {"is_written_to": "on"}))
    assert not Source.objects.exists()
