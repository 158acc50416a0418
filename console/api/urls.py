from django.urls import path, re_path

from console.api import views

urlpatterns = [
    path("v1/items/", views.Items.as_view()),
    path("v1/items/<str:item_id>/activity/", views.Activity.as_view()),
    # Any path, so that an id with a slash in it is refused as a bad id.
    path("v1/items/<path:item_id>/", views.Item.as_view()),
    path("v1/policy/", views.CompanyPolicy.as_view()),
    re_path("", views.no_such_route),
]
