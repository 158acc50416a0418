"""A card is drawn from its rows, and a question about silence is a notice. Intents keep their ids, which cards name."""

from typing import Any

from django.db import migrations


def mark_cards(apps: Any, schema_editor: object) -> None:
    apps.get_model("outreach", "Message").objects.filter(card__isnull=False).update(as_card=True)


def make_notices(apps: Any, schema_editor: object) -> None:
    items = apps.get_model("facts", "WorkItem").objects.filter(kind="silence")
    concerns = apps.get_model("concerns", "Concern").objects.filter(item__in=items)
    intents = apps.get_model("concerns", "Intent").objects.filter(concern__in=concerns)
    decisions = apps.get_model("concerns", "Decision").objects.filter(item__in=items)
    answers = apps.get_model("outreach", "Answer").objects.filter(concern__in=concerns)
    for concern in concerns.exclude(sensitive_topic=""):
        intents.filter(concern=concern, kind="sensitive").update(content={"topic": concern.sensitive_topic})
    # Only the first question was ever sent. A later step was a record of finding the person unreachable.
    intents.exclude(kind="sensitive").update(reason="silence")
    intents.filter(pk__in=answers.values("question")).update(is_answered=True)
    answers.delete()
    decisions.update(item=None, concern=None)
    intents.update(concern=None, turn=None)
    concerns.delete()
    apps.get_model("facts", "Fact").objects.filter(item__in=items).update(item=None)
    items.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("outreach", "0002_messages_free_of_json"),
        ("concerns", "0002_notices"),
        ("facts", "0004_earlier_history"),
    ]

    operations = [migrations.RunPython(mark_cards), migrations.RunPython(make_notices)]
