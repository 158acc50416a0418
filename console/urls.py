from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from console.views import charts, gitlab, health, history, home, mode, team
from outreach.admin import REMEDIES

urlpatterns = [
    path("", home.home, name="home"),
    path("login/", LoginView.as_view(template_name="console/login.html"), name="login"),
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
