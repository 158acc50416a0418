"""The poll. GitLab never sends a lost webhook again, so the API has the last word."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from hashlib import sha256

from django.utils.translation import gettext as _

from connectors.gitlab import errors, writing
from connectors.gitlab.client import ProjectReader
from connectors.gitlab.transport import connect
from connectors.gitlab.values import Issue, MergeRequest, Pipeline, User
from facts.models import Account, Source, WorkItem
from facts.models.gitlab import GitLabRecord
from facts.models.writes import day_of
from facts.sources.health import SourceError
from facts.trackers.base import Change, Tracker, Unreadable
from facts.trackers.gitlab import pipelines, records
from facts.trackers.gitlab.activity import note_activity
from facts.trackers.gitlab.issues import sync_issue
from facts.trackers.gitlab.merge_requests import sync_merge_request
from facts.trackers.gitlab.projects import item_id, path_of
from facts.trackers.gitlab.users import account_of

# Enough for the ten working days by which silence is judged, with a week's holiday among them.
LOOK_BACK = timedelta(days=21)
# GitLab writes an event a little after it happens, and its clock is not ours.
OVERLAP = timedelta(minutes=15)

Row = Issue | MergeRequest | Sequence[Pipeline]


class GitLab(Tracker[Row]):
    owns = frozenset(
        {"kind", "title", "state", "owner", "due_at", "due_on", "url", "priority"}
        | {"project", "note", "depends_on", "stage"}
    )
    writes_to = frozenset({WorkItem.Kind.TASK, WorkItem.Kind.INCIDENT})

    @contextmanager
    def connected(self) -> Iterator[None]:
        self._check_watched_once()
        try:
            with connect() as self._transport:
                self._reader = ProjectReader(self._transport, path_of(self.source))
                yield
        except errors.GitLabError as error:
            is_passing = type(error) in (errors.GitLabError, errors.RateLimited)
            raise SourceError(_advice(error), getattr(error, "retry_after", None), is_passing) from error

    def list(self) -> dict[str, Row]:
        reader, project = self._reader, self._reader.project
        rows: dict[str, Row] = {}
        if project.has("issues"):
            rows |= {f"#{each.iid}": each for each in reader.open_issues()}
        if project.has("merge_requests"):
            rows |= {f"!{each.iid}": each for each in reader.open_merge_requests()}
        if project.has("builds") and project.default_branch:
            rows[pipelines.LOCAL_ID] = reader.latest_pipelines()
        self._listed = {item_id(self.source, local): row for local, row in rows.items()}
        return self._listed

    def read(self, item_id: str) -> Row | None:
        local, project = records.local_id(self.source, item_id), self._reader.project
        found: Row | None
        try:
            if local.startswith("#") and project.has("issues"):
                found = self._reader.issue(int(local[1:]))
            elif local.startswith("!") and project.has("merge_requests"):
                found = self._reader.merge_request(int(local[1:]))
            else:
                return None
        except errors.NotFound:
            return None
        if found is None:
            raise Unreadable(item_id)
        return found

    def take(self, item_id: str, row: Row, known: WorkItem | None) -> None:
        """Whose turn it is takes several queries to work out, so a row is passed over while nothing in that moves."""
        if self._digests.get(item_id) != self._digest(row, known):
            self._sync(item_id, row)

    def write(self, row: Row, change: Change) -> None:
        assert isinstance(row, Issue)
        issue = writing.IssueWriter(self._transport, self._reader.project.id, row.iid)
        try:
            if not (change.was_tried and issue.has_comment(change.line)):
                issue.comment(change.line)
            if change.completes or change.due:
                issue.change(close=change.completes, due=day_of(change.due) if change.due else None)
        except errors.Forbidden as error:
            raise SourceError(_("To write, GITLAB_TOKEN needs the scope api and the Reporter role.")) from error

    def lose(self, item_id: str) -> None:
        records.lose(self.source, item_id)

    def finish(self) -> None:
        since = self.started - LOOK_BACK
        if last := self.source.cursor.get("read_until"):
            since = max(since, datetime.fromisoformat(last) - OVERLAP)
        turned = {each for activity in self._reader.activity(since) for each in note_activity(self.source, activity)}
        for each in sorted(turned & self._listed.keys()):
            self._sync(each, self._listed[each])
        self.source.cursor = {"read_until": self.started.isoformat(), "path": self._reader.project.path}

    def _sync(self, item_id: str, row: Row) -> None:
        if isinstance(row, Issue):
            blockers = self._reader.blockers(row.iid) if row.may_be_blocked else []
            sync_issue(self.source, row.model_copy(update={"blockers": blockers}), is_polled=True)
        elif isinstance(row, MergeRequest):
            is_new = item_id not in self._digests and not row.is_draft
            ready_at = self._reader.ready_at(row.iid) if is_new else None
            sync_merge_request(self.source, row.model_copy(update={"ready_at": ready_at}), is_polled=True)
        elif row:
            pipelines.sync_pipelines(self.source, row)
        else:
            return
        self._digests[item_id] = digest = self._digest(row, WorkItem.objects.filter(pk=item_id).first())
        GitLabRecord.objects.filter(item_id=item_id).update(digest=digest)

    @cached_property
    def _digests(self) -> dict[str, str]:
        return dict(GitLabRecord.objects.filter(source=self.source).values_list("item_id", "digest"))

    @cached_property
    def _accounts(self) -> dict[str, Account | None]:
        accounts = Account.objects.filter(service=Source.Kind.GITLAB).select_related("person")
        return {account.external_id: account for account in accounts}

    def _digest(self, row: Row, item: WorkItem | None) -> str:
        """Of all that the item is worked out from, and of the item, in case someone has changed it here."""
        users = row.users if isinstance(row, Issue | MergeRequest) else [each.user for each in row if each.is_red]
        ours = item and [str(getattr(item, name)) for name in ("revision", "state", "project", "note", "stage")]
        parts = (row, [self._binding(user) for user in users if user], ours, self.source.name)
        return sha256(repr(parts).encode(errors="replace")).hexdigest()

    def _binding(self, user: User) -> object:
        if str(user.id) not in self._accounts:
            self._accounts[str(user.id)] = account_of(user)
        account = self._accounts[str(user.id)]
        return account and (account.is_bot, account.person_id, account.person and account.person.has_left)

    def _check_watched_once(self) -> None:
        """GitLab ignores case in a path, and so do the ids of its items."""
        earlier = Source.objects.filter(kind=self.source.kind, is_enabled=True, pk__lt=self.source.pk)
        if twin := earlier.filter(address__iexact=self.source.address).first():
            raise SourceError(_("This project is watched already, as “%(name)s”.") % {"name": twin.name})


def _advice(error: errors.GitLabError) -> str:
    advice = {
        errors.NotConfigured: _(
            "Set GITLAB_BASE_URL and GITLAB_TOKEN (scope read_api). "
            "GitLab does not resend lost webhooks, so they alone cannot show that work is late."
        ),
        errors.TokenRefused: _("GitLab refused GITLAB_TOKEN. It may have expired or been revoked: make a new one."),
        errors.Forbidden: _("GITLAB_TOKEN needs the scope read_api and at least the Reporter role in this project."),
        errors.NotFound: _("GitLab shows no such project to GITLAB_TOKEN. Check the path, and the token's access."),
        errors.RateLimited: _("GitLab is limiting our requests. Qinghai will try again when it allows."),
    }
    other = _("GitLab could not be read (%(cause)s). Check GITLAB_BASE_URL and that the server is up.")
    return advice.get(type(error), other % {"cause": error})
