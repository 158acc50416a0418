import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from people.models import Person
from tests.factories import UserFactory


@pytest.fixture(autouse=True)
def in_english(settings):
    settings.LANGUAGE_CODE = "en"


@pytest.fixture
def login(db):
    """A client logged in as a new user, who may be a person of the company and may hold permissions."""

    def login(person=None, may=(), **fields):
        user = UserFactory(**fields)
        user.user_permissions.set(Permission.objects.filter(codename__in=may))
        Person.objects.filter(pk=person).update(user=user)
        client = Client()
        client.force_login(user)
        return client

    return login


@pytest.fixture
def hr(login):
    return login(may=["view_concern"])


@pytest.fixture
def admin(login):
    return login(username="root", is_superuser=True, is_staff=True)
