"""The frame around each page, and the admin's sidebar."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from connectors import llm
from console import roles
from people.models import Policy

PAGES = [
    (_("Outreach history"), "history", "forum", roles.reads_history),
    (_("My team"), "team", "groups", roles.manages),
    (_("Org chart"), "org_chart", "lan", lambda request: roles.sees_everyone(request) or roles.has_team(request)),
    (_("Charts"), "charts", "bar_chart", roles.is_hr),
    (_("Health"), "health", "monitor_heart", roles.is_admin),
    (_("My page"), "me", "account_circle", roles.is_employee),
    (_("Skill store"), "store", "extension", roles.uses_skills),
    (_("API"), "api_docs", "code", roles.is_admin),
]
ADMIN_PAGES = {
    _("Company"): {
        "people.Person": "person",
        "people.Department": "account_tree",
        "people.Policy": "tune",
        "people.CalendarDay": "event",
        "facts.WorkItem": "task_alt",
    },
    _("Senses"): {
        "facts.Source": "sensors",
        "facts.GitLabUser": "link",
        "facts.MeetingNote": "description",
        "facts.TierCount": "hearing",
    },
    _("Skills"): {
        "skills.Run": "history",
        "skills.Schedule": "alarm",
        "skills.Machine": "computer",
        "skills.Report": "table_chart",
        "skills.DataSource": "database",
    },
    _("Records"): {
        "concerns.Concern": "flag",
        "concerns.Decision": "rule",
        "outreach.Message": "mail",
        "outreach.TeamHold": "pause_circle",
        "facts.Fact": "receipt_long",
    },
    _("System"): {
        "facts.InboxEntry": "inbox",
        "connectors.ModelCall": "memory",
        "django_celery_beat.PeriodicTask": "schedule",
        "auth.User": "key",
        "auth.Group": "badge",
        "console.ApiToken": "api",
    },
}


def pages_for(request: HttpRequest) -> list[dict[str, Any]]:
    """The pages that this user may open. The first is their home."""
    return [
        {"title": title, "link": reverse(name), "icon": icon}
        for title, name, icon, is_allowed in PAGES
        if is_allowed(request)
    ]


def frame(request: HttpRequest) -> dict[str, Any]:
    """The context of console/base.html. They are functions, so a page with another frame does not pay for them."""
    return {"frame": {"links": lambda: _top_links(request), "policy": Policy.current, "has_model": llm.is_configured}}


def _top_links(request: HttpRequest) -> list[dict[str, Any]]:
    pages = pages_for(request)
    if roles.enters_admin(request):
        pages.append({"title": _("Admin"), "link": reverse("admin:index")})
    current = max((page["link"] for page in pages if request.path.startswith(page["link"])), key=len, default=None)
    return [page | {"is_current": page["link"] == current} for page in pages]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    groups = [
        {"title": title, "items": [link for label, icon in models.items() if (link := _link(request, label, icon))]}
        for title, models in ADMIN_PAGES.items()
    ]
    # Left to itself, the theme would take /admin/outreach/ for /outreach/.
    return [{"items": [page | {"active": False} for page in pages_for(request)]}, *groups]


def _link(request: HttpRequest, label: str, icon: str) -> dict[str, Any] | None:
    model = apps.get_model(label)
    if not admin.site.get_model_admin(model).has_view_permission(request):
        return None
    address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return {"title": capfirst(model._meta.verbose_name_plural), "link": address, "icon": icon}
