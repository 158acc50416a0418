from django.apps import apps
from django.db import models

from operations.scrubbers import scrubbers
from people.models import Person

TEXT = (models.CharField, models.TextField, models.JSONField, models.BinaryField)


def may_hold_words_or_a_person(model):
    fields = [*model._meta.concrete_fields, *model._meta.many_to_many]
    return any((isinstance(each, TEXT) and not each.choices) or each.related_model is Person for each in fields)


def test_every_model_with_text_or_a_person_is_scrubbed_or_declared_harmless():
    """If this fails for a new model, see to it in its app's scrubbing.py."""
    declared = [
        apps.get_model(name if "." in name else f"{app}.{name}")
        for app, scrubber in scrubbers().items()
        for name in (*scrubber.covers, *scrubber.harmless)
    ]
    # A table of past edits goes with the model whose edits it holds.
    present = {getattr(each, "instance_type", each) for each in apps.get_models() if not each._meta.proxy}
    present = {each for each in present if may_hold_words_or_a_person(each) and not each._meta.auto_created}

    assert sorted(each._meta.label for each in present - set(declared)) == []
    assert len(declared) == len(set(declared))
