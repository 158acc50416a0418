import json

from django.contrib.auth.models import Permission
from django.test import Client
from rest_framework.authtoken.models import Token

from people.models import Person
from tests.factories import UserFactory


def client_of(user):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {Token.objects.create(user=user)}"})


def api_of(person=None, hr=False, **fields):
    """A client with the token of a new user, who may be a person of the company."""
    user = UserFactory(**fields)
    if hr:
        user.user_permissions.add(Permission.objects.get(codename="view_concern"))
    Person.objects.filter(pk=person).update(user=user)
    return client_of(user)


def send(method, url, body):
    return method(url, body if isinstance(body, bytes) else json.dumps(body), content_type="application/json")


def rows(api, url):
    """Every page of a list."""
    found = []
    while url:
        page = api.get(url).json()
        assert list(page) == ["results", "next"], page
        found, url = found + page["results"], page["next"]
    return found


def ids(api, url, field="id"):
    return [row[field] for row in rows(api, url)]
