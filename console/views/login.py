"""The two ways in. django-axes counts wrong passwords, whichever page they come through."""

import logging
import secrets

from django.contrib import auth, messages
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from connectors.errors import TryLater
from connectors.feishu import oauth
from people.directory import resolve_person_by_channel
from people.models import Person
from people.models.layers import Channel

log = logging.getLogger(__name__)

ATTEMPT = "feishu_login"

with_password = LoginView.as_view(template_name="console/login.html", extra_context={"has_feishu": oauth.is_configured})


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "console/password.html"
    success_url = reverse_lazy("home")
    success_message = gettext_lazy("Your password is changed.")


@never_cache
@require_GET
def to_feishu(request: HttpRequest) -> HttpResponse:
    if not oauth.is_configured():
        raise Http404
    wanted = request.GET.get("next", "")
    attempt = request.session[ATTEMPT] = {
        "state": secrets.token_urlsafe(32),
        "verifier": secrets.token_urlsafe(48),
        "next": wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else reverse("home"),
    }
    return redirect(oauth.consent_page(attempt["state"], attempt["verifier"]))


@never_cache
@require_GET
def from_feishu(request: HttpRequest) -> HttpResponse:
    attempt = request.session.pop(ATTEMPT, None)
    if not attempt or not constant_time_compare(attempt["state"], request.GET.get("state", "")):
        return _turn_back(request, _("That login was not begun in this browser. Please try again."), reverse("home"))
    if not request.GET.get("code"):
        return _turn_back(request, _("The login was cancelled in Feishu."), attempt["next"])
    try:
        open_id = oauth.open_id_for(request.GET["code"], attempt["verifier"])
    except TryLater as error:
        log.warning("A login with Feishu failed: %s", error)
        return _turn_back(request, _("Feishu did not confirm who you are. Please try again."), attempt["next"])
    user = _user_for(open_id)
    if user is None or not user.is_active:
        return _turn_back(request, _("This Feishu account has no access here. Ask an admin."), attempt["next"])
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(attempt["next"])


@transaction.atomic
def _user_for(open_id: str) -> User | None:
    """An open_id is valid for one app only, so a binding is also proof of the right company."""
    known = resolve_person_by_channel(Channel.FEISHU, open_id)
    if known is None or known.has_left:
        return None
    person = Person.objects.select_for_update(no_key=True).get(pk=known.pk)
    if person.user is None:
        # Never an existing user that happens to have the name: it may hold someone else's roles.
        person.user = User.objects.create_user(f"feishu-{secrets.token_hex(6)}")
        person.save(update_fields=["user"])
    return person.user


def _turn_back(request: HttpRequest, why: str, wanted: str) -> HttpResponse:
    messages.error(request, why)
    return redirect(f"{reverse('login')}?{urlencode({'next': wanted})}")
