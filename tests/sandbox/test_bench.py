import pytest
from django.core.management import CommandError, call_command

from sandbox.bench.pages import PAGES, pages


def test_every_page_is_measured_in_a_company_of_the_size_asked_for(db):
    size, _heading, *lines = pages(20, runs=1)

    assert size.startswith("20 people, 2000 facts, 60 concerns")
    assert [(role, page) for role, _ms, _cpu, queries, page in map(str.split, lines) if int(queries)] == list(PAGES)


@pytest.mark.parametrize(("argument", "fault"), [("nonsense", "Choose from: emergency"), ("--people=3", "at least 20")])
def test_a_wrong_argument_is_explained(argument, fault):
    with pytest.raises(CommandError, match=fault):
        call_command("bench", argument)
