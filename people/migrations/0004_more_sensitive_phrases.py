"""A company that kept the first default phrases gets the wider ones. A list that someone edited is theirs."""

from typing import Any

from django.db import migrations

from people.models.policy import default_sensitive_phrases

FIRST_DEFAULTS = ["辞退", "裁员", "开除", "调薪", "涨薪", "降薪", "薪酬调整", "劳动仲裁"]


def widen(apps: Any, schema_editor: object) -> None:
    policies = apps.get_model("people", "Policy").objects
    for policy in policies.all():
        if policy.sensitive_phrases == FIRST_DEFAULTS:
            policies.filter(pk=policy.pk).update(sensitive_phrases=default_sensitive_phrases())


class Migration(migrations.Migration):
    dependencies = [("people", "0003_conversation_and_foresight")]
    operations = [migrations.RunPython(widen, migrations.RunPython.noop)]
