"""Trying settings on past work. Nothing here is saved."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from concerns.backtest.reading import HistoryError, read_history
from concerns.backtest.summary import measures
from concerns.backtest.trials import WAITS, Backtest, backtest
from console import roles
from facts.history import replay
from facts.models import ItemEvent
from people.models import Policy
from people.worktime import Timetable, working_time

# About what can be played while a browser waits.
MOST_EVENTS, MOST_BYTES = 100_000, 6 * 2**20
TOO_LONG = _("This history is too long for a page. Run qinghai backtest on the server instead.")


class TrialForm(forms.ModelForm):  # type: ignore[type-arg]
    history = forms.FileField(label=_("A history in CSV or xlsx, in place of what is recorded"), required=False)

    class Meta:
        model = Policy
        fields = [*WAITS, "brief_at", "notice_quiet"]
        widgets = {"brief_at": forms.TimeInput({"type": "time"}, "%H:%M")}

    def play(self) -> Backtest | None:
        """None if nothing is recorded. Raises HistoryError."""
        policy, file = self.instance, self.cleaned_data["history"]
        if file.size > MOST_BYTES if file else ItemEvent.objects.count() > MOST_EVENTS:
            raise HistoryError(TOO_LONG)
        if not file:
            events = list(replay())
            return backtest(events, policy, Timetable(policy).of, timezone.now()) if events else None
        hours = working_time(None, policy)
        events = read_history(file.read(), hours.zone)
        if len(events) > MOST_EVENTS:
            raise HistoryError(TOO_LONG)
        return backtest(events, policy, lambda person: hours, events[-1].at)


@roles.only(roles.is_admin)
def try_settings(request: HttpRequest) -> HttpResponse:
    form = TrialForm(request.POST or None, request.FILES or None, instance=Policy.current())
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            result = form.play()
            context |= {"was_played": True, "result": result, "measures": result and measures(result)}
        except HistoryError as error:
            form.add_error("history", str(error))
    return render(request, "console/backtest.html", context)
