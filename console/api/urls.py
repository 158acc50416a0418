from django.urls import path, re_path

from console.api import concerns, docs, facts, outreach, people, views

urlpatterns = [
    path("v1/items/", views.Items.as_view()),
    path("v1/items/<str:item_id>/activity/", views.Activity.as_view()),
    # Any path, so that an id with a slash in it is refused as a bad id.
    path("v1/items/<path:item_id>/", views.Item.as_view()),
    path("v1/policy/", views.CompanyPolicy.as_view()),
    path("v1/people/", people.People.as_view()),
    path("v1/people/<str:person_id>/", people.OnePerson.as_view()),
    path("v1/facts/", facts.Facts.as_view()),
    path("v1/facts/<int:fact_id>/", facts.OneFact.as_view()),
    path("v1/concerns/", concerns.Concerns.as_view()),
    path("v1/concerns/<int:concern_id>/", concerns.OneConcern.as_view()),
    path("v1/outreach/", outreach.Outreach.as_view()),
    path("v1/outreach/<int:outreach_id>/", outreach.OneOutreach.as_view()),
    path("schema/", docs.Schema.as_view(), name="api_schema"),
    path("docs/", docs.page, name="api_docs"),
    re_path("", views.no_such_route),
]
