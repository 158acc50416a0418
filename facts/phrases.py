from functools import reduce
from operator import or_

from django.db.models import Q

from people.models import Policy


def has_sensitive_phrase(policy: Policy, field: str = "title") -> Q:
    return reduce(or_, (Q(**{f"{field}__icontains": phrase}) for phrase in policy.sensitive_phrases), Q(pk__in=[]))
