from django.urls import include, path
from django.views.generic import RedirectView

from sandbox.demo import views

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="chat")),
    path("chat/", views.page, name="chat"),
    path("chat/<person_id>/", views.page, name="chat"),
    path("chat/<person_id>/choose/", views.choose, name="choose"),
    path("chat/<person_id>/task/", views.give_task, name="give_task"),
    path("chat/<person_id>/news/", views.news, name="news"),
    path("chat/<person_id>/press/", views.press, name="press"),
    path("chat/<person_id>/say/", views.say, name="say"),
    path("chat-guide/step/", views.go_to_step, name="go_to_step"),
    path("chat-guide/again/", views.begin_again, name="begin_again"),
    path("chat-guide/seat/", views.take_seat, name="take_seat"),
    path("chat-tracker/", views.tracker_page, name="tracker"),
    path("chat-tracker/news/", views.tracker_news, name="tracker_news"),
    path("chat-files/<message_id>/", views.file, name="chat_file"),
    path("", include("qinghai.urls")),
]
