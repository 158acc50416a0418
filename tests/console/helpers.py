from html import unescape

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from concerns.models import Concern
from facts.models import Fact
from people.forms.inputs import shown
from tests.waiting import wait


def text_of(response):
    """What a reader sees on the page."""
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text)).split())


def overdue(world, item_id="T1", **fields):
    """A task that was due last week, whose owner is asked ten minutes from now."""
    world.item(item_id, **{"title": f"任务{item_id}", "owner": "zhang", "due": "2026-03-12"} | fields)
    return Concern.objects.filter(item=item_id).last()


def asked(world, item_id="T1", **fields):
    concern = overdue(world, item_id, **fields)
    wait(world, minutes=15)
    return concern


def story(client, concern):
    return text_of(client.get(f"/outreach/{concern.pk}/"))


def queries_for(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)


def submit(client, url, **changes):
    """Send the page's form back as a browser would, with some fields changed."""
    return client.post(url, filled(client.get(url), **changes))


def filled(page, **changes):
    """What a browser would send from an admin page."""
    context = page.context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    values = {form.add_prefix(name): each for form in forms for name, each in shown(*form).items()}
    given = values | {"_seen": context["seen"]} | changes
    return {name: value for name, value in given.items() if value is not None and value is not False}


def clear(text):
    """As the model does, when it has read a message and found nothing private."""
    fact = Fact.objects.get(content__text=text)
    Fact.objects.filter(pk=fact.pk).update(content=fact.content | {"is_cleared": True})
