from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from console.views import (
    charts,
    gitlab,
    health,
    history,
    home,
    leavers,
    login,
    me,
    mode,
    people,
    store,
    store_review,
    team,
)
from outreach.admin import REMEDIES

urlpatterns = [
    path("", home.home, name="home"),
    path("login/", login.with_password, name="login"),
    path("login/feishu/", login.to_feishu, name="to_feishu"),
    path("login/feishu/done/", login.from_feishu, name="from_feishu"),
    path("login/password/", login.ChangePassword.as_view(), name="change_password"),
    path("language/", set_language, name="set_language"),
    path("logout/", LogoutView.as_view(next_page="login"), name="logout"),
    path("outreach/", history.history, name="history"),
    path("outreach/export/", history.export_history, name="export_history"),
    path("outreach/charts/", charts.charts, name="charts"),
    path("outreach/<int:concern_id>/", history.concern, name="concern"),
    path("team/", team.team, name="team"),
    path("team/decide/", team.decide, name="decide"),
    path("team/backlog/", team.sort_backlog, name="sort_backlog"),
    path("team/holds/", team.hold, name="hold"),
    path("team/holds/<int:hold_id>/lift/", team.lift_hold, name="lift_hold"),
    path("team/leavers/<str:person_id>/", leavers.leaver, name="leaver"),
    path("team/leavers/<str:person_id>/hand_over/", leavers.hand_over, name="hand_over"),
    path("people/", people.org_chart, name="org_chart"),
    path("people/<str:person_id>/", people.person, name="person"),
    path("people/<str:person_id>/reviewed/", people.reviewed, name="mark_reviewed"),
    path("me/", me.me, name="me"),
    path("me/work_state/", me.correct_work_state, name="my_work_state"),
    path("me/leave/", me.add_leave, name="my_leave"),
    path("me/leave/<int:leave_id>/cancel/", me.cancel_leave, name="cancel_my_leave"),
    path("me/delegate/", me.set_delegate, name="my_delegate"),
    path("me/contact/", me.set_contact, name="my_contact"),
    path("me/download/", me.download, name="my_data"),
    path("me/schedules/<int:schedule_id>/cancel/", me.cancel_schedule, name="cancel_my_schedule"),
    path("store/", store.store, name="store"),
    path("store/upload/", store.upload, name="upload_skill"),
    path("store/skills/<str:name>/", store.skill, name="skill"),
    path("store/listings/<int:listing_id>/offer/", store.offer, name="offer_skill"),
    path("store/listings/<int:listing_id>/switch/", store.switch, name="switch_skill"),
    path("store/versions/<int:version_id>/", store_review.version, name="skill_version"),
    path("store/versions/<int:version_id>/use/", store_review.put_in_use, name="put_in_use"),
    path("store/versions/<int:version_id>/turn_down/", store_review.turn_down, name="turn_down"),
    path("store/files/<int:file_id>/", store_review.file, name="skill_file"),
    path("health/", health.health, name="health"),
    *(
        path(f"health/messages/<int:message_id>/{each.__name__}/", health.repair, {"remedy": each}, name=each.__name__)
        for each in REMEDIES
    ),
    path("health/drafts/", mode.drafts, name="drafts"),
    path("health/go_live/", mode.go_live, name="go_live"),
    path("health/mode/", mode.set_mode, name="set_mode"),
    path("health/facts/<int:fact_id>/try_again/", health.try_again, name="try_again"),
    path("health/bind/", health.bind, name="bind"),
    path("webhooks/gitlab/", gitlab.webhook, name="gitlab_webhook"),
    # GitLab takes a redirect for success, and the event would be lost.
    path("webhooks/gitlab", gitlab.webhook),
]
