"""Every route, and who gets in. The employee is 张三, whose rows fill the placeholders; the manager is his."""

from dataclasses import dataclass

ADMIN = frozenset({"admin"})
HR = ADMIN | {"hr"}
MANAGERS = ADMIN | {"manager", "other manager"}
HIS_MANAGER = ADMIN | {"manager"}
PEOPLE = frozenset({"employee", "manager", "other manager"})
SEE_HIM = HR | {"employee", "manager"}
USERS = HR | PEOPLE
ANYONE = USERS | {"anonymous"}
NOBODY = frozenset()


@dataclass(frozen=True)
class Route:
    allowed: frozenset
    method: str = "get"
    # Where the pattern's own placeholders will not do.
    address: str = ""


def post(allowed, address=""):
    return Route(allowed, "post", address)


PAGES = {
    "": Route(USERS),
    "login/": Route(ANYONE),
    "login/feishu/": Route(ANYONE),
    "login/feishu/done/": Route(NOBODY),
    "login/password/": Route(USERS),
    "language/": post(ANYONE),
    "logout/": post(NOBODY),
    "outreach/": Route(HR),
    "outreach/export/": Route(HR),
    "outreach/charts/": Route(HR),
    "outreach/charts/backtest/": Route(ADMIN),
    "outreach/<int:concern_id>/": Route(SEE_HIM),
    "team/": Route(MANAGERS),
    "team/projects/": Route(MANAGERS),
    # These three act in a person's name, and this admin is not one.
    "team/decide/": post(MANAGERS - ADMIN),
    "team/holds/": post(MANAGERS - ADMIN),
    "team/holds/<int:hold_id>/lift/": post(MANAGERS - ADMIN),
    "team/backlog/": post(MANAGERS),
    "team/leavers/<str:person_id>/": Route(HIS_MANAGER, address="team/leavers/wang/"),
    "team/leavers/<str:person_id>/hand_over/": post(HIS_MANAGER, "team/leavers/wang/hand_over/"),
    "people/": Route(USERS),
    "people/<str:person_id>/": Route(SEE_HIM),
    "people/<str:person_id>/reviewed/": post(HIS_MANAGER),
    "colleagues/": Route(PEOPLE | ADMIN),
    "me/": Route(USERS),
    "me/download/": Route(PEOPLE),
    **{f"me/{form}/": post(PEOPLE) for form in ("work_state", "leave", "delegate", "contact", "brief")},
    "me/leave/<int:leave_id>/cancel/": post(frozenset({"employee"})),
    "me/memories/<int:memory_id>/forget/": post(frozenset({"employee"})),
    "me/schedules/<int:schedule_id>/cancel/": post(frozenset({"employee"})),
    # Of the people here, only the employee has a skill role.
    **{f"store/{page}": Route(ADMIN | {"employee"}) for page in ("", "upload/", "skills/<str:name>/")},
    **{f"store/{page}/": Route(ADMIN) for page in ("versions/<int:version_id>", "files/<int:file_id>")},
    **{f"store/versions/<int:version_id>/{form}/": post(ADMIN) for form in ("use", "turn_down")},
    **{f"store/listings/<int:listing_id>/{form}/": post(ADMIN) for form in ("offer", "switch")},
    "health/": Route(ADMIN),
    "health/drafts/": Route(ADMIN),
    **{
        f"health/{form}/": post(ADMIN)
        for form in ("go_live", "mode", "look_ahead", "bind", "facts/<int:fact_id>/try_again")
    },
    **{f"health/{form}/": post(ADMIN) for form in ("sources/<int:source_id>/try_again", "strangers/names")},
    **{
        f"health/messages/<int:message_id>/{remedy}/": post(ADMIN)
        for remedy in ("mark_arrived", "send_again", "send_plainly", "acknowledge")
    },
    "healthz": Route(ANYONE),
    "metrics": Route(NOBODY),
    # A login counts for nothing here: the sender must sign.
    **dict.fromkeys(["webhooks/gitlab/", "webhooks/gitlab", "webhooks/feishu/"], post(NOBODY)),
}

API = {
    "api/v1/items/": Route(ADMIN),
    "api/v1/items/<path:item_id>/": Route(ADMIN),
    "api/v1/items/<str:item_id>/activity/": post(ADMIN),
    "api/v1/policy/": Route(ADMIN),
    **{f"api/v1/{rows}/": Route(USERS) for rows in ("people", "facts", "concerns", "outreach")},
    "api/v1/people/<str:person_id>/": Route(SEE_HIM),
    "api/v1/facts/<int:fact_id>/": Route(HR | {"employee"}),
    "api/v1/concerns/<int:concern_id>/": Route(SEE_HIM),
    "api/v1/outreach/<int:outreach_id>/": Route(SEE_HIM),
    "api/schema/": Route(USERS),
    "api/docs/": Route(USERS),
    "api/": Route(NOBODY),
}

ADMIN_SITE = {
    "admin/": Route(MANAGERS),
    "admin/login/": Route(MANAGERS | {"anonymous"}),
    "admin/logout/": post(MANAGERS),
    "admin/search/": Route(MANAGERS, address="admin/search/?s=secret&extended=1"),
    "admin/autocomplete/": Route(
        MANAGERS, address="admin/autocomplete/?app_label=facts&model_name=workitem&field_name=owner"
    ),
    **{f"admin/{page}/": Route(MANAGERS) for page in ("password_change", "password_change/done", "jsi18n")},
    "admin/r/<path:content_type_id>/<path:object_id>/": Route(NOBODY, address="admin/r/1/1/"),
    "admin/<app_label>/": Route(MANAGERS, address="admin/people/"),
    "admin/<url>": Route(NOBODY, address="admin/nothing/"),
    "admin/facts/source/preview/": post(ADMIN),
    "admin/auth/user/<id>/password/": Route(ADMIN),
    "admin/people/person/<path:object_id>/merge/": Route(ADMIN),
    "admin/people/person/<path:object_id>/erase/": Route(ADMIN, address="admin/people/person/wang/erase/"),
    **{f"admin/people/person/{page}/": Route(ADMIN) for page in ("import", "export.xlsx", "export.csv")},
}


def model_pages(table, listing=ADMIN, row=ADMIN, add=ADMIN, delete=ADMIN):
    row_page = f"admin/{table}/<path:object_id>/"
    return {
        f"admin/{table}/": Route(listing),
        f"admin/{table}/add/": Route(add),
        row_page: Route(row),
        f"{row_page}change/": Route(row),
        f"{row_page}history/": Route(row),
        f"{row_page}delete/": Route(delete),
    }


ROUTES = PAGES | API | ADMIN_SITE
ROUTES |= model_pages("people/person", listing=MANAGERS, row=HIS_MANAGER)
ROUTES |= model_pages("facts/workitem", delete=NOBODY)
ROUTES |= model_pages("facts/gitlabuser", delete=NOBODY)
ROUTES |= model_pages("skills/machine", delete=NOBODY)
ROUTES |= model_pages("console/apitoken", add=NOBODY)
for table in (
    *("people/department", "people/calendarday", "auth/user", "auth/group"),
    *("facts/source", "facts/meetingnote"),
    *("skills/datasource", "skills/report"),
):
    ROUTES |= model_pages(table)
for table in (
    *("people/policy", "facts/fact", "facts/inboxentry", "facts/tiercount", "concerns/concern", "concerns/decision"),
    *("outreach/message", "outreach/teamhold", "connectors/modelcall", "django_celery_beat/periodictask"),
    *("skills/run", "skills/schedule"),
):
    ROUTES |= model_pages(table, add=NOBODY, delete=NOBODY)
