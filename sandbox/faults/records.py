"""The two moments at which a trial opens the database. Both run inside the install, through `qinghai shell`."""

import json

from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token

from concerns.models import Concern
from facts.models import InboxEntry
from operations.stuck import without_a_next_step
from outreach.models import Message
from people.directory import remember_chat
from people.models import Policy
from sandbox.cast import cast, open_id
from sandbox.faults.company import PROBER, SPACING_SECONDS, Habit, zone_where_it_is
from sandbox.scenario import Colleague


def populate(members: list[tuple[str, str, str | None]], wait_seconds: float) -> None:
    """Prints an API token."""
    noon, midnight = zone_where_it_is(12), zone_where_it_is(0)
    cast(
        [
            Colleague.model_validate(
                {
                    "id": person_id,
                    "name": person_id,
                    "report_to": lead,
                    "timezone": midnight if habit == Habit.ASLEEP else noon,
                    "interaction_policy": {"max_proactive_contacts_per_day": 1 if habit == Habit.LIMITED else None},
                }
            )
            for person_id, habit, lead in [*members, (PROBER, Habit.DONE, None)]
        ]
    )
    for lead_id in (person_id for person_id, habit, _lead in members if habit == Habit.LEAD):
        # Without a chat to read back, a first card in doubt may rightly hold up the next for an hour (W3).
        remember_chat("feishu", open_id(lead_id), f"oc_{lead_id}")
    # Written directly, because the console allows no wait under 36 seconds.
    Policy(
        pk=1,
        mode=Policy.Mode.LIVE,
        calendar=Policy.Calendar.EVERY_DAY,
        overdue_grace_hours=0,
        merge_window_minutes=SPACING_SECONDS / 60,
        cooldown_same_topic_hours=SPACING_SECONDS / 3600,
        reply_timeout_hours=wait_seconds / 3600,
        emergency_timeout_minutes=SPACING_SECONDS / 60,
        daily_outreach_limit=100,
        daily_emergency_limit=1000,
    ).save()
    print(Token.objects.create(user=User.objects.create_user("trial", is_superuser=True)).key)


def report() -> None:
    """Prints why each concern stands as it does, and whatever is unfinished."""
    unfinished = Message.objects.exclude(status__in=[Message.Status.SENT, Message.Status.WITHDRAWN])
    left = [f"message {each} is {each.status}: {each.error}" for each in unfinished]
    left += [f"fact {each.pk} is unread: {each.error}" for each in InboxEntry.objects.all()]
    left += [f"concern {each} has no next step" for each in without_a_next_step()]
    print(json.dumps({"reasons": list(Concern.objects.values_list("item", "reason")), "left": left}))
