import pytest
from django.core.exceptions import ValidationError

from people.directory import nearest_colleagues, resolve_person_by_name
from people.models import Person
from people.org import resolve_escalation_chain
from tests.story import at, change

AWAY = [(at("16 00:00"), at("21 00:00"))]


def test_the_chain_is_the_managers_in_order_unless_a_path_is_set(world):
    change(world, "wang", interaction_policy={"escalation_path": ["chen", "boss"]})

    assert resolve_escalation_chain("zhang") == ["lead", "head", "boss"]
    assert resolve_escalation_chain("wang") == ["chen", "boss"]
    assert resolve_escalation_chain("boss") == []


def test_a_delegate_stands_in_but_never_hears_about_themselves(world):
    change(world, "lead", leave=AWAY, delegate="wang")

    assert resolve_escalation_chain("zhang") == ["wang", "head", "boss"]
    assert resolve_escalation_chain("wang") == ["lead", "head", "boss"]


def test_the_org_chart_refuses_a_circle(world):
    with pytest.raises(ValidationError) as refusal:
        change(world, "head", report_to="zhang")

    assert list(refusal.value.message_dict) == ["report_to"]
    assert resolve_escalation_chain("head") == ["boss"]


def test_a_name_finds_only_exact_names_and_aliases_of_those_still_here(world):
    Person.objects.filter(pk="wang").update(aliases="老王\nWill")
    change(world, "zhao", status="left")

    found = {name: [each.pk for each in resolve_person_by_name(name)] for name in ("张三", "will", "王", "赵六", "")}

    assert found == {"张三": ["zhang"], "will": ["wang"], "王": [], "赵六": [], "": []}


def test_a_short_list_of_colleagues_keeps_the_likeliest(world):
    zhang = Person.objects.get(pk="zhang")

    assert [each.person_id for each in nearest_colleagues(zhang, 3, named_in="在等赵六")] == ["zhao", "lead", "wang"]
