from playwright.sync_api import expect
from rest_framework.authtoken.models import Token

from tests.factories import PersonFactory, UserFactory


def test_a_user_reads_the_api_docs_and_tries_a_call_with_their_token(browse):
    user = UserFactory()
    PersonFactory(display_name="张三", user=user)
    token = Token.objects.create(user=user)
    page = browse(user)

    page.goto("/api/docs/")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(f"Token {token}")
    page.locator(".auth-container button.authorize").click()
    page.locator(".auth-container .btn-done").click()
    people = page.locator("#operations-people-people_list")
    people.locator(".opblock-summary-control").click()
    people.get_by_role("button", name="Try it out").click()
    people.get_by_role("button", name="Execute").click()

    expect(people.locator(".live-responses-table")).to_contain_text("张三")
