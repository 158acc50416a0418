"""How long each list page takes in a large company, for the role that uses it."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter, process_time

from django.contrib.auth.models import Permission, User
from django.core.management import CommandError
from django.db import connection, reset_queries
from django.test import Client
from django.test.utils import CaptureQueriesContext
from rest_framework.authtoken.models import Token

from concerns.models import Concern
from facts.models import Fact
from outreach.models import Message
from people.models import Person
from sandbox.bench.company import fill, person_id, plan_ahead

RUNS = 3
PAGES = (
    ("hr", "/outreach/"),
    ("hr", "/outreach/?q=同事7"),
    ("hr", "/outreach/?department=2&level=1&state=closed"),
    ("hr", "/outreach/1/"),
    ("hr", "/outreach/export/?department=2"),
    ("hr", "/outreach/charts/"),
    ("manager", "/team/"),
    ("admin", "/team/projects/?name=项目0"),
    ("manager", "/people/"),
    ("employee", "/me/"),
    ("admin", "/team/"),
    ("admin", "/people/"),
    ("admin", "/health/"),
    ("admin", "/admin/people/person/"),
    ("admin", "/admin/facts/fact/"),
    ("admin", "/api/v1/items/"),
    *((role, f"/api/v1/{name}/") for role in ("hr", "manager") for name in ("people", "facts", "concerns", "outreach")),
)


def pages(people: int, runs: int = RUNS) -> Iterator[str]:
    start = perf_counter()
    fill(people)
    plan_ahead()
    yield (
        f"{people} people, {Fact.objects.count()} facts, {Concern.objects.count()} concerns and "
        f"{Message.objects.count()} messages, filled in {perf_counter() - start:.0f} s"
    )
    clients = _clients(people)
    yield f"{'role':10}{'ms':>7}{'cpu ms':>8}{'queries':>9}  page"
    for role, address in PAGES:
        seconds, cpu, queries = zip(*(_measure(clients[role], address) for _run in range(runs)), strict=True)
        yield f"{role:10}{median(seconds) * 1000:7.0f}{median(cpu) * 1000:8.0f}{queries[-1]:9}  {address}"


def _clients(people: int) -> dict[str, Client]:
    """The manager reports to the boss, and so has a tenth of the company or more under them."""
    users = {
        role: User.objects.create_user(role, is_staff=role == "admin", is_superuser=role == "admin")
        for role in ("admin", "hr", "manager", "employee")
    }
    users["hr"].user_permissions.add(Permission.objects.get(codename="view_concern"))
    Person.objects.filter(pk=person_id(1)).update(user=users["manager"])
    Person.objects.filter(pk=person_id(people - 1)).update(user=users["employee"])
    clients = {}
    for role, user in users.items():
        token = Token.objects.create(user=user)
        clients[role] = Client(headers={"Host": "localhost", "Authorization": f"Token {token.key}"})
        clients[role].force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return clients


def _measure(client: Client, address: str) -> tuple[float, float, int]:
    """SQLite runs in this process, so its work is in the processor time, which a busy machine changes little."""
    reset_queries()
    with CaptureQueriesContext(connection) as queries:
        start, cpu_start = perf_counter(), process_time()
        response = client.get(address)
        seconds, cpu = perf_counter() - start, process_time() - cpu_start
    if response.status_code != 200:
        raise CommandError(f"{address} answered {response.status_code}, so its time would mean nothing.")
    return seconds, cpu, len(queries)
