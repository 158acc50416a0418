from datetime import timedelta

import pytest
import requests
import time_machine
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.utils import timezone, translation

from people.models import Person
from tests.console.helpers import text_of
from tests.factories import PASSWORD, PersonFactory, UserFactory


@pytest.fixture
def consent(feishu, settings, client):
    """Goes to Feishu as the given account, and returns the address to which the browser is sent back."""
    settings.FEISHU_ACCOUNTS_URL = feishu.base_url
    settings.FEISHU_REDIRECT_URI = "http://testserver/login/feishu/done/"
    PersonFactory(person_id="zhang").channel_bindings.create(channel_id="ou_zhang")

    def consent(open_id, then=""):
        feishu.accounts.visitor = open_id
        page = client.get("/login/feishu/", {"next": then}).url
        return requests.get(page, allow_redirects=False, timeout=10).headers["Location"]

    return consent


def test_the_first_login_with_feishu_makes_a_user_and_the_next_finds_it(client, consent):
    assert "Log in with Feishu" in text_of(client.get("/login/"))
    assert client.get(consent("ou_zhang", then="/me/?page=2")).url == "/me/?page=2"
    user = get_user(client)
    assert (user.person.pk, user.has_usable_password(), user.is_staff) == ("zhang", False, False)
    assert "have no password here" in text_of(client.get("/login/password/"))

    client.logout()
    assert client.get(consent("ou_zhang", then="//elsewhere.invalid/")).url == "/"
    assert get_user(client) == User.objects.get()


def test_feishu_lets_in_no_stranger_leaver_or_user_who_is_switched_off(client, consent):
    def answer_to(open_id):
        return text_of(client.get(consent(open_id), follow=True))

    assert "has no access here" in answer_to("ou_stranger")
    Person.objects.update(status="left")
    assert "has no access here" in answer_to("ou_zhang")
    assert not User.objects.exists()
    Person.objects.update(status="active", user=UserFactory(is_active=False))
    assert "has no access here" in answer_to("ou_zhang")


def test_a_login_that_feishu_or_this_browser_does_not_stand_behind_is_refused(client, consent, feishu):
    def answer_at(address):
        page = text_of(client.get(address, follow=True))
        assert get_user(client).is_anonymous
        return page

    assert "cancelled" in answer_at(consent(""))
    earlier, later = consent("ou_zhang"), consent("ou_zhang")
    assert "not begun in this browser" in answer_at(earlier)
    assert "not begun in this browser" in answer_at(later)

    # The code of one attempt with the state of another, which only PKCE tells apart.
    assert "did not confirm" in answer_at(earlier.split("&")[0] + "&" + consent("ou_zhang").split("&")[1])
    feishu.accounts.frozen.add("ou_zhang")
    assert "did not confirm" in answer_at(consent("ou_zhang"))
    back = consent("ou_zhang")
    feishu.down()
    assert "did not confirm" in answer_at(back)


def test_feishu_is_not_offered_until_it_is_set_up(client, db):
    assert "Feishu" not in text_of(client.get("/login/"))
    assert client.get("/login/feishu/").status_code == 404


def test_five_wrong_passwords_on_either_page_shut_that_name_out_for_a_while(client, db):
    UserFactory(username="root", is_superuser=True)
    UserFactory(username="other")

    def attempt(page, password, username="root"):
        return client.post(page, {"username": username, "password": password}).status_code

    assert [attempt(page, "wrong") for page in ["/login/", "/admin/login/"] * 2 + ["/login/"]] == [200] * 4 + [429]
    assert {attempt(page, PASSWORD) for page in ("/login/", "/admin/login/")} == {429}
    assert get_user(client).is_anonymous
    assert attempt("/login/", PASSWORD, "other") == 302
    client.logout()
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert attempt("/admin/login/", PASSWORD) == 302


def test_a_password_is_changed_by_giving_the_old_one(login):
    client, new = login(), dict.fromkeys(["new_password1", "new_password2"], "a longer passphrase")

    assert "entered incorrectly" in text_of(client.post("/login/password/", {"old_password": "no", **new}))
    assert "is changed" in text_of(client.post("/login/password/", {"old_password": PASSWORD, **new}, follow=True))
    assert get_user(client).check_password("a longer passphrase")


def test_pages_are_in_chinese_until_the_reader_chooses_english(admin, settings):
    settings.LANGUAGE_CODE = "zh-hans"
    assert '<html lang="zh-hans"' in admin.get("/outreach/", headers={"Accept-Language": "en"}).text

    chosen = admin.post("/language/", {"language": "en", "next": "/outreach/"})
    assert (chosen.url, chosen.cookies["django_language"]["max-age"]) == ("/outreach/", 365 * 24 * 3600)
    assert all("Outreach history" in admin.get(page).text for page in ("/outreach/", "/admin/"))
    assert translation.get_language() == "zh-hans"
