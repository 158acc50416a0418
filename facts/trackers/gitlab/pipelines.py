"""One work item a project, open while its default branch is red."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from connectors.gitlab.values import Pipeline, User
from facts.log import storable_text
from facts.models import Source, WorkItem
from facts.trackers.gitlab import records
from facts.trackers.gitlab.projects import path_of
from facts.trackers.gitlab.users import account_of, humans

LOCAL_ID = "@pipeline"
# Of a long run of red pipelines, this many are remembered at each end.
ENDS = 20


@transaction.atomic
def sync_pipelines(source: Source, news: Sequence[Pipeline]) -> None:
    """The outcome is the same in whatever order pipelines are heard of."""
    record = records.locked_record(source, LOCAL_ID)
    known = [Pipeline.model_validate(each) for each in record.pipelines]
    run = _since_last_green([each for each in known if each.ref == news[0].ref] + [_slim(each) for each in news])
    record.pipelines = [each.model_dump(mode="json") for each in run[:ENDS] + run[ENDS:][-ENDS:]]
    reds = [each for each in run if each.is_red]
    if not reds:
        records.write(record, {"state": WorkItem.State.DONE}, changed_at=run[-1].finished_at)
        return
    # Those who push onto a red branch did not break it.
    first, pushers = reds[0], humans([reds[0].user])
    names = {"id": first.id, "branch": first.ref, "project": path_of(source)}
    fields = {
        "kind": WorkItem.Kind.PIPELINE,
        "state": WorkItem.State.OPEN,
        "priority": WorkItem.Priority.NORMAL,
        # With its id, a new failure is a change, and is asked about though the last one was said to be done.
        "title": _("Pipeline %(id)s on %(branch)s of %(project)s") % names,
        "url": first.url,
        "project": source.name,
        "owner": pushers[0].person if pushers else None,
        "waiting_since": first.finished_at,
    }
    records.write(record, fields, first.finished_at, first.finished_at)


def _since_last_green(pipelines: list[Pipeline]) -> list[Pipeline]:
    by_id: dict[int, Pipeline] = {}
    # A retry keeps its id and finishes later. One that fails again has been red since the first time.
    for each in sorted(pipelines, key=lambda each: (each.id, each.finished_at, not each.is_red)):
        if not (each.is_red and each.id in by_id and by_id[each.id].is_red):
            by_id[each.id] = each
    last_green = max((each.id for each in by_id.values() if not each.is_red), default=0)
    return [each for each in by_id.values() if each.id >= last_green]


def _slim(pipeline: Pipeline) -> Pipeline:
    """Its user by id alone where possible, so that reading it back cannot undo a change of name."""
    account = account_of(pipeline.user) if pipeline.is_red else None
    user = account and (User(id=int(account.external_id)) if account.external_id else User(username=account.username))
    return pipeline.model_copy(update={"user": user, "url": storable_text(pipeline.url)})
