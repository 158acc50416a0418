"""The real web server, spoken to as a TLS proxy would."""

import re

import requests
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import User
from django.db import connection

from sandbox.feishu import FeishuStandIn
from sandbox.servers import Install, Qinghai

HOST = "qinghai.example.com"


def test_behind_tls_the_deployment_check_is_clean_and_login_works(transactional_db, settings, tmp_path):
    # The tests' own database, which is migrated already.
    host, name = settings.DATABASE_URL.rpartition("/")[0] or "sqlite://", connection.settings_dict["NAME"]
    variables = {"QINGHAI_TLS": "on", "QINGHAI_HOSTS": HOST, "FEISHU_APP_ID": "", "DATABASE_URL": f"{host}/{name}"}
    with FeishuStandIn() as feishu:
        install = Install(tmp_path, feishu, **variables)
    User.objects.create(
        username="root", is_superuser=True, password=PBKDF2PasswordHasher().encode("pw", "salt", iterations=1)
    )
    assert "no issues" in install.command("check", "--deploy", "--fail-level=WARNING")[-1]
    with Qinghai(install) as server:

        def send(method, path, headers, **options):
            return requests.request(method, server.url + path, headers=headers, allow_redirects=False, **options)

        proxied = {"Host": HOST, "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.2"}
        assert send("GET", "/healthz", {}).status_code == 200
        assert send("GET", "/login/", {"Host": HOST}).headers["Location"] == f"https://{HOST}/login/"
        page = send("GET", "/login/", proxied)
        assert "max-age" in page.headers["Strict-Transport-Security"]
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        form = {"username": "root", "password": "pw", "csrfmiddlewaretoken": token}
        browser = proxied | {"Origin": f"https://{HOST}", "Cookie": page.headers["Set-Cookie"].partition(";")[0]}
        [session] = [each for each in send("POST", "/login/", browser, data=form).cookies if each.name == "sessionid"]
        assert session.secure
        assert send("GET", "/health/", proxied | {"Cookie": f"sessionid={session.value}"}).status_code == 200
