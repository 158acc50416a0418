from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from rest_framework.authtoken.models import Token

from tests.factories import UserFactory

pytestmark = pytest.mark.django_db


def api_token(name):
    out = StringIO()
    call_command("api_token", name, stdout=out, stderr=out)
    return out.getvalue().splitlines()[-1]


def status_with(client, token):
    return client.get("/api/v1/items/", headers={"Authorization": f"Token {token}"}).status_code


def test_the_token_opens_the_api_and_its_user_cannot_log_in(client):
    assert status_with(client, api_token("jira")) == 200
    assert not User.objects.get(username="jira").has_usable_password()


def test_a_new_token_replaces_the_old(client):
    old, new = api_token("jira"), api_token("jira")

    assert (status_with(client, old), status_with(client, new)) == (401, 200)


@pytest.mark.parametrize("user", [{"is_staff": True}, {"is_superuser": True, "is_active": False}])
def test_nobody_is_made_an_admin_by_it(user):
    before = UserFactory(username="zhang", **user)

    with pytest.raises(CommandError, match="not an active admin"):
        api_token("zhang")
    assert User.objects.get().is_superuser == before.is_superuser
    assert not Token.objects.exists()


@pytest.mark.parametrize("name", ["", "two words", "x" * 151])
def test_a_bad_name_is_refused(name):
    with pytest.raises(CommandError):
        api_token(name)
    assert not User.objects.exists()
