"""What GitLab tells us. Where a webhook and the REST API name a field differently, both names are read."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from dateutil import parser
from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field


def parse_time(value: Any) -> datetime:
    """Whole seconds, because webhooks often have no more, and their times are compared with the API's."""
    try:
        moment: datetime = value if isinstance(value, datetime) else parser.parse(value)
        return moment.replace(microsecond=0, tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (TypeError, OverflowError) as error:
        raise ValueError("not a time") from error


def _either(*names: str, **options: Any) -> Any:
    return Field(validation_alias=AliasChoices(*names), **options)


Moment = Annotated[datetime, BeforeValidator(parse_time)]
Day = Annotated[date, BeforeValidator(lambda value: str(value)[:10])]
Id = Annotated[int, Field(gt=0, lt=2**63)]
Flag = Annotated[bool, BeforeValidator(lambda value: value or False)]
Text = Annotated[str, BeforeValidator(lambda value: value or "")]


class Value(BaseModel):
    # Errors are logged, and the input may be a comment or a confidential title.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class User(Value):
    """Old webhooks give no id, and some fields give nothing else."""

    id: Id | None = None
    username: Text = ""
    name: Text = ""


class Reviewer(Value):
    user: User
    # Old servers do not say.
    state: Text = ""
    asked_at: Moment | None = _either("created_at", default=None)


class Project(Value):
    id: Id
    path: str = _either("path_with_namespace")
    default_branch: Text = ""
    archived: Flag = False
    issues_access_level: Text = ""
    merge_requests_access_level: Text = ""
    builds_access_level: Text = ""

    def has(self, feature: Literal["issues", "merge_requests", "builds"]) -> bool:
        return not self.archived and getattr(self, f"{feature}_access_level") != "disabled"


class Issuable(Value):
    iid: Id
    title: Text = ""
    state: Literal["opened", "reopened", "locked", "closed", "merged"]
    url: Text = _either("web_url", "url", default="")
    created_at: Moment
    updated_at: Moment

    @property
    def is_open(self) -> bool:
        return self.state not in ("closed", "merged")


class Issue(Issuable):
    type: Text = _either("issue_type", "type", default="")
    confidential: Flag = False
    due_date: Day | None = None
    labels: list[str] = []
    severity: Text = ""
    assignees: list[User] = []
    moved_to_id: int | None = None
    closed_at: Moment | None = None
    # Only the API tells the rest.
    description: Text = ""
    milestone: Text = Field("", validation_alias=AliasPath("milestone", "title"))
    # None on a server that has no blocking links.
    blocking_issues_count: int | None = None
    # Full references, such as shop/backend#12.
    blockers: list[str] = []

    @property
    def users(self) -> list[User | None]:
        return [*self.assignees]

    @property
    def may_be_blocked(self) -> bool:
        """In a way that matters. Links cost a call, and endanger only what has a date or blocks something in turn."""
        return (
            self.is_open
            and self.blocking_issues_count is not None
            and bool(self.due_date or self.blocking_issues_count)
        )

    @property
    def is_incident(self) -> bool:
        return self.type.casefold() == "incident"


class MergeRequest(Issuable):
    author: User | None = None
    is_draft: Flag = _either("draft", "work_in_progress", default=False)
    ready_at: Moment | None = None
    # None if GitLab did not say, which is not the same as having none.
    reviewers: list[Reviewer] | None = None
    # What the event itself says of one reviewer, for servers whose list has no states.
    verdict: Reviewer | None = None
    # Whether it has all the approvals that it needs. None if GitLab did not say.
    is_approved: bool | None = None
    source_branch: Text = ""
    source_project_id: int | None = None
    target_project_id: int | None = None
    sha: Text = ""
    # Set only by an event that announces new commits.
    pushed_by: User | None = None

    @property
    def users(self) -> list[User | None]:
        return [self.author, *(each.user for each in self.reviewers or [])]

    @property
    def is_from_fork(self) -> bool:
        return self.source_project_id != self.target_project_id


class Pipeline(Value):
    id: Id
    ref: str
    status: str
    finished_at: Moment
    url: Text = _either("web_url", "url", default="")
    user: User | None = None

    @property
    def is_red(self) -> bool:
        return self.status == "failed"


# A pipeline that waits for a manual job has failed nowhere, and in some projects none gets further.
VERDICTS = ("failed", "success", "manual")
# The others are children of these, merge request pipelines and scans, which say nothing of the branch.
BRANCH_SOURCES = ("push", "web", "api", "trigger", "pipeline", "schedule", "external", None)


def judges_branch(pipeline: dict[str, Any], branch: str | None) -> bool:
    return (
        pipeline.get("ref") == branch
        and not pipeline.get("tag")
        and pipeline.get("status") in VERDICTS
        and pipeline.get("source") in BRANCH_SOURCES
    )


class Activity(Value):
    """A push or a comment."""

    # The same whether a webhook or the API told of it.
    key: str
    user: User
    at: Moment
    references: list[str] = []
    branch: str = ""
    # What a comment is on, as one reference or none.
    on: list[str] = []


def push_key(branch: str, sha: str) -> str:
    return f"push:{branch}:{sha}"
