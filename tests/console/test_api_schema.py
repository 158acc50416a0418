import re

import yaml
from django.core.management import call_command

from console.api.base import Endpoint
from console.api.urls import urlpatterns
from tests.console.api_clients import api_of


def test_the_schema_is_valid_and_covers_every_route(capsys):
    call_command("spectacular", "--validate", "--fail-on-warn")
    paths = yaml.load(capsys.readouterr().out, yaml.SafeLoader)["paths"]

    expected = {"/healthz": {"get"}}
    for route in urlpatterns:
        view = getattr(route.callback, "cls", object)
        if issubclass(view, Endpoint):
            address = re.sub(r"<\w+:(\w+)>", r"{\1}", f"/api/{route.pattern}")
            expected[address] = {method.lower() for method in view().allowed_methods} - {"options"}
    assert {address: set(operations) for address, operations in paths.items()} == expected
    assert {"name": "recipient", "in": "query", "schema": {"type": "string"}} in (
        paths["/api/v1/outreach/"]["get"]["parameters"]
    )


def test_the_schema_is_in_english_and_needs_a_token_or_a_login(db, client, settings):
    settings.LANGUAGE_CODE = "zh-hans"
    schemas = api_of().get("/api/schema/?format=json").json()["components"]["schemas"]

    assert schemas["Org"]["properties"]["title"]["title"] == "Job title"
    assert client.get("/api/schema/").status_code == 401
    assert client.get("/api/docs/").url == "/login/?next=/api/docs/"
