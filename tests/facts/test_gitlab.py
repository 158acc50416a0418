"""GitLab, from its webhooks and its API to cards. Webhooks that a test does not post are lost ones."""

import json
from datetime import date, timedelta

import pytest
from django.core import serializers
from django.utils import timezone

from concerns.models import Concern
from connectors.gitlab.values import Issue, User
from facts.models import Fact, InboxEntry, Source, WorkItem
from facts.models.gitlab import GitLabRecord, GitLabUser
from facts.sources.polling import poll
from facts.trackers.gitlab.labels import priority_of
from facts.trackers.gitlab.users import account_of
from operations.erasure import erase
from people.models import Person
from sandbox.gitlab import GitLabStandIn, delivery
from stages.registry import stages
from tests.story import at, cards, concern, sent

SECRET = "hook-secret"
SIGNING = "whsec_c2lnbmluZy1rZXktZm9yLXRlc3Rz"
URL = "/webhooks/gitlab/"
ISSUE, REQUEST, PIPELINE = "gitlab:shop:backend#12", "gitlab:shop:backend!34", "gitlab:shop:backend@pipeline"


@pytest.fixture
def gitlab(world, settings):
    with GitLabStandIn() as standin:
        settings.GITLAB_BASE_URL, settings.GITLAB_TOKEN = standin.base_url, standin.token
        settings.GITLAB_WEBHOOK_TOKEN, settings.GITLAB_SIGNING_TOKEN = SECRET, ""
        for name in ("zhang", "wang", "chen"):
            GitLabUser.objects.create(username=name, person_id=name)
        Source.objects.create(name="后端", kind="gitlab", address="shop/backend", poll_minutes=24 * 60)
        yield standin


@pytest.fixture
def door(db, settings, client):
    """Posts to the webhook of a watched project, with no company behind it."""
    settings.GITLAB_WEBHOOK_TOKEN, settings.GITLAB_SIGNING_TOKEN = SECRET, SIGNING
    Source.objects.create(name="后端", kind="gitlab", address="shop/backend")
    return lambda content, headers, url=URL: client.post(url, content, "application/json", headers=headers).status_code


@pytest.fixture
def hook(gitlab, client):
    def post(*bodies):
        for body in bodies:
            content, headers = delivery(body, SECRET)
            assert client.post(URL, content, "application/json", headers=headers).status_code == 200
            read_events()
        assert not InboxEntry.objects.exclude(error="").exists()

    return post


@pytest.fixture(params=["webhook", "poll"])
def tell(request, hook):
    """Either way of hearing must come to the same."""
    return hook if request.param == "webhook" else lambda *bodies: reconcile()


def read_events():
    while stages()["events"].step():
        pass


def reconcile():
    poll(Source.objects.get())
    assert source().working_since, source().last_error


def source():
    return Source.objects.get()


def item(item_id=ISSUE):
    return WorkItem.objects.get(pk=item_id)


def ago(**span):
    return timezone.now() - timedelta(**span)


def activity():
    return sorted(Fact.objects.filter(fact_type="activity").values_list("person", "item"), key=str)


def stored():
    return serializers.serialize(
        "json", [*Fact.objects.all(), *GitLabRecord.objects.all(), *GitLabUser.objects.all()], ensure_ascii=False
    )


def an_issue(**fields):
    return GitLabStandIn().issue(12, **{"title": "对账", "assignees": ["zhang"], **fields})


# From the wire to a card, and on to the concern closing


def test_an_overdue_issue_is_chased_through_paging_a_429_an_expired_token_and_a_repeat(world, gitlab, hook, settings):
    world.settle()
    gitlab.largest_page = 2
    for iid in (9, 10, 11):
        gitlab.issue(iid, title="不急", assignees=["wang"])
    opened = gitlab.issue(12, title="三月对账报表", assignees=["zhang"], due_date=date(2026, 3, 13), at=ago(days=5))
    gitlab.answer_next("&page=2", 429, retry_after=3 * 3600)
    poll(source())
    calls = len(gitlab.requests)
    world.run_until(at("16 11:59"))
    assert (source().due_at, len(gitlab.requests)) == (at("16 12:00"), calls)

    gitlab.expire_token()
    hook(opened, opened)
    world.run_until(at("16 13:00"))
    assert "GITLAB_TOKEN" in source().last_error
    assert sent(world, ISSUE) == []

    settings.GITLAB_TOKEN = gitlab.token
    reconcile()
    world.run_until(at("16 14:00"))
    assert WorkItem.objects.count() == 4
    assert sent(world, ISSUE) == ["16 13:10 ask zhang"]
    assert "三月对账报表" in cards(world, "zhang")[0].text

    hook(gitlab.issue(12, state="closed"), opened)
    world.settle()
    assert (concern(ISSUE).reason, Concern.objects.count()) == ("item_done", 1)


def test_a_waiting_review_is_asked_of_the_reviewer_until_it_is_merged(world, gitlab):
    gitlab.merge_request(34, title="重构结算", author="zhang", reviewers=["wang"], at=ago(days=5))
    gitlab.merge_request(35, title="草稿", author="zhang", reviewers=["chen"], draft=True, at=ago(days=5))
    world.run_until(at("16 10:00"))
    assert [(line.to, line.about) for line in world.transcript()] == [("wang", REQUEST)]

    gitlab.merge_request(34, state="merged")
    reconcile()
    world.settle()
    assert concern(REQUEST).reason == "item_done"


def test_going_back_to_draft_ends_the_chase(world, gitlab, hook):
    gitlab.merge_request(34, title="重构结算", author="zhang", at=ago(days=5))
    world.run_until(at("16 10:00"))
    hook(gitlab.merge_request(34, draft=True))
    world.settle()
    assert concern(REQUEST).reason == "low_impact"


def test_a_red_pipeline_is_asked_of_its_pusher_until_a_green_one(world, gitlab, hook):
    world.settle()
    hook(gitlab.pipeline(1, "failed", "zhang"))
    world.run_until(at("16 10:30"))
    assert sent(world, PIPELINE) == ["16 09:40 ask zhang"]

    hook(gitlab.pipeline(2, "success", "wang"))
    world.settle()
    assert concern(PIPELINE).reason == "item_done"
    assert "not-for-storing" not in stored()


# The door


@pytest.mark.parametrize("url", [URL, URL.rstrip("/")])
@pytest.mark.parametrize("proof", [{"token": SECRET}, {"signing_token": SIGNING}])
def test_either_proof_is_accepted_and_a_resend_is_stored_once(door, url, proof):
    request = delivery(an_issue(), **proof)
    assert [door(*request, url), door(*request, url)] == [200, 200]
    assert Fact.objects.count() == 1


def test_one_right_signature_among_several_is_enough(door):
    content, headers = delivery(an_issue(), signing_token=SIGNING)
    assert door(content, headers | {"webhook-signature": f"v1,b2xk {headers['webhook-signature']}"}) == 200


def test_what_is_not_authentic_is_refused(door, time_machine):
    content, signed = delivery(an_issue(), SECRET, SIGNING)
    refused = [
        door(*delivery(an_issue())),
        door(*delivery(an_issue(), "wröng")),
        door(*delivery(an_issue(), signing_token="whsec_b3RoZXI=")),
        door(content + b" ", signed),
        door(content, signed | {"webhook-id": "another"}),
        door(content, signed | {"webhook-timestamp": "soon"}),
    ]
    for minutes in (6, -6):
        time_machine.move_to(int(signed["webhook-timestamp"]) + minutes * 60)
        refused.append(door(content, signed))
    assert (set(refused), Fact.objects.count()) == ({401}, 0)


def test_with_no_secret_set_everything_is_refused(door, settings):
    settings.GITLAB_WEBHOOK_TOKEN = settings.GITLAB_SIGNING_TOKEN = ""
    assert door(b"{}", {"X-Gitlab-Token": ""}) == door(*delivery({}, SECRET, "whsec_")) == 401


def test_a_server_that_sends_no_key_is_deduplicated_by_its_body(door):
    first, second = (json.dumps(an_issue(title=title)) for title in "甲乙")
    for content in (first, first, second):
        door(content, {"X-Gitlab-Token": SECRET, "X-Gitlab-Event-UUID": "shared"})
    assert Fact.objects.count() == 2


@pytest.mark.parametrize(("megabytes", "status"), [(4, 200), (26, 413)])
def test_bodies_may_be_as_large_as_gitlab_sends(door, megabytes, status):
    assert door(*delivery(an_issue(description="x" * megabytes * 2**20), SECRET)) == status


def test_what_we_do_not_watch_is_accepted_and_not_stored(door):
    ignored = [
        {"object_kind": "wiki_page"},
        {"object_kind": ["issue"]},
        {"event_name": "user_add_to_group"},
        {"object_kind": "work_item", "object_attributes": {"type": "Epic"}},
        GitLabStandIn("hr/reviews").issue(1, title="考核"),
        GitLabStandIn().pipeline(1, "running", "zhang"),
        GitLabStandIn().pipeline(1, "failed", "zhang", ref="feature"),
        GitLabStandIn().pipeline(1, "failed", "zhang", tag=True),
        GitLabStandIn().pipeline(1, "success", "zhang", source="parent_pipeline"),
    ]
    assert {door(*delivery(body, SECRET)) for body in ignored} == {200}
    assert not Fact.objects.exists()


def test_a_malformed_event_is_kept_with_its_error_and_blocks_no_other(door):
    good = an_issue(title="对\0账")
    broken = [
        b"private words",
        b'["private words"]',
        {"object_kind": "issue"},
        good | {"object_attributes": "private words"},
        good | {"assignees": {"private words": 1}},
        good | {"object_attributes": good["object_attributes"] | {"updated_at": "never"}},
        good | {"object_attributes": good["object_attributes"] | {"iid": float("nan")}},
    ]
    assert {door(*delivery(body, SECRET)) for body in [*broken, good]} == {200}
    read_events()
    assert InboxEntry.objects.filter(due_at=None, error__contains="MalformedEvent").count() == len(broken)
    assert item().state == "open"
    assert "private words" not in stored()


@pytest.mark.parametrize(
    "written",
    ["2026-03-18 02:00:00 UTC", "2026-03-18 10:00:00 +0800", "2026-03-18T02:00:00.123Z", "2026-03-18T10:00:00+08:00"],
)
def test_every_form_of_time_is_read(written):
    issue = Issue(iid=1, state="opened", created_at=written, updated_at=written, due_date="2026-03-20T00:00:00Z")
    assert (issue.updated_at, issue.due_date) == (at("18 10:00"), date(2026, 3, 20))


# Issues


def test_an_incident_goes_to_its_first_bound_assignee_and_stays_there(gitlab, tell):
    fields = {"title": "支付超时", "issue_type": "incident", "severity": "CRITICAL", "due_date": date(2026, 3, 20)}
    tell(gitlab.issue(12, assignees=["stranger", "wang", "zhang"], at=ago(hours=1), **fields))
    tell(gitlab.issue(12, assignees=["zhang", "wang"]))
    found = item()
    assert (found.kind, found.priority, found.owner_id) == ("incident", "critical", "wang")
    assert (found.due_on, found.waiting_since) == (date(2026, 3, 20), ago(hours=1))
    assert found.url == "https://gitlab.example.com/shop/backend/-/issues/12"


def test_an_issue_has_its_milestone_description_blockers_and_stage(gitlab, hook):
    gitlab.blocked_by = [(12, 11)]
    known = {"milestone": {"title": "星河"}, "description": "给财务", "blocking_issues_count": 0}
    gitlab.issue(12, title="对账", due_date=date(2026, 3, 20), labels=["To Do"], at=ago(days=3), **known)
    reconcile()
    assert (item().project, item().note, item().stage) == ("星河", "给财务", "not_started")
    assert (item().depends_on, item().events.get().at) == (["gitlab:shop:backend#11"], ago(days=3))

    hook(gitlab.issue(12, labels=["status::waiting for customer"], at=ago(hours=2)))
    assert (item().project, item().stage) == ("星河", "waiting")
    hook(gitlab.issue(12, labels=["waiting for review"], at=ago(hours=1)))
    assert (item().stage, item().resumed_at, item().revision) == ("", ago(hours=1), 1)


def test_a_project_is_watched_once_whatever_its_case(gitlab, admin_client):
    twin = {"name": "再来一次", "kind": "gitlab", "address": "Shop/Backend", "is_enabled": True}
    forms = {"columns-TOTAL_FORMS": 0, "columns-INITIAL_FORMS": 0}
    assert admin_client.post("/admin/facts/source/add/", twin | forms).context["adminform"].form.non_field_errors()

    poll(Source.objects.create(**twin))
    assert "后端" in Source.objects.get(name="再来一次").last_error


def test_priority_comes_from_common_labels():
    expected = {
        "critical": ["P0", "severity::1", "Priority: Critical"],
        "high": ["priority::1", "S2", "urgent", "高优先级", "high-priority"],
        "normal": ["P2", "critical-path", "highlight", "workflow", "1"],
        "low": ["priority::low", "P4", "优先级：低"],
    }
    for level, labels in expected.items():
        for label in labels:
            issue = Issue(iid=1, state="opened", created_at=ago(), updated_at=ago(), labels=["bug", label])
            assert priority_of(issue) == level, label


def test_late_news_never_opens_what_is_closed(gitlab, hook):
    opened, same_second = gitlab.issue(12, title="对账", at=ago(hours=2)), gitlab.issue(12, at=ago(hours=1))
    hook(gitlab.issue(12, state="closed", at=ago(hours=1)), opened, same_second)
    assert not WorkItem.objects.exists()
    hook(gitlab.issue(12, state="opened"))
    assert item().state == "open"


def test_a_confidential_title_is_kept_only_for_its_owner(gitlab, hook):
    reconcile()
    hook(gitlab.issue(12, title="密钥泄露", description="泄露详情", confidential=True, assignees=["zhang"]))
    hook(gitlab.comment("zhang", "#12", "泄露原因见日志"))
    assert (item().private_title, "shop/backend#12" in item().title) == ("密钥泄露", True)

    gitlab.answer_next("issues/12", 502)
    hook(gitlab.issue(12, labels=["P1"]))
    assert (item().private_title, item().priority) == ("密钥泄露", "high")
    reconcile()
    assert "泄露" not in stored() + item().title
    assert "@example.com" not in stored()


def test_the_poll_tells_closed_from_deleted_and_takes_back_what_reappears(gitlab, hook):
    gitlab.issue(11, title="已完成")
    opened = gitlab.issue(12, title="对账")
    reconcile()
    gitlab.issue(11, state="closed")
    hidden = gitlab.issues.pop(12)
    reconcile()
    hook(opened)
    assert list(WorkItem.objects.values_list("state", flat=True)) == ["done", "cancelled"]
    assert item().missing_since == timezone.now()
    gitlab.issues[12] = hidden
    reconcile()
    assert (item().state, item().missing_since, item().revision) == ("open", None, 1)


def test_an_unreadable_record_blocks_no_other_and_closes_nothing(gitlab):
    gitlab.issue(12, title="对账")
    reconcile()
    gitlab.issues[12]["updated_at"] = None
    gitlab.issue(13, title="导出")
    reconcile()
    assert WorkItem.objects.filter(state="open").count() == 2


def test_nothing_is_chased_in_an_archived_project(gitlab):
    gitlab.issue(12, title="对账")
    gitlab.merge_request(34, title="重构", author="zhang")
    gitlab.pipeline(1, "failed", "zhang")
    reconcile()
    gitlab.project["archived"] = True
    reconcile()
    assert list(WorkItem.objects.values_list("state", flat=True)) == ["cancelled"] * 3


def test_a_renamed_project_is_still_heard(gitlab, hook):
    gitlab.project["path_with_namespace"] = "shop/server"
    reconcile()
    hook(gitlab.issue(12, title="对账"))
    assert item().title == "对账"


@pytest.mark.parametrize(
    ("where", "status", "advice"),
    [("backend", 404, "GITLAB_TOKEN"), ("issues", 403, "read_api"), ("events", 502, "502"), ("backend", 200, "URL")],
)
def test_a_failed_poll_says_what_to_mend_and_closes_nothing(gitlab, where, status, advice):
    gitlab.issue(12, title="对账")
    reconcile()
    gitlab.answer_next(where, status, "<html>")
    poll(source())
    assert advice in source().last_error
    assert (source().is_fresh, item().state) == (False, "open")


@pytest.mark.parametrize("unset", ["GITLAB_TOKEN", "GITLAB_BASE_URL"])
def test_webhooks_alone_are_not_a_working_source(gitlab, settings, unset, monkeypatch):
    # Without an address the SDK would fall back on its own.
    monkeypatch.setattr("gitlab.const.DEFAULT_URL", gitlab.base_url)
    setattr(settings, unset, "")
    poll(source())
    assert (unset in source().last_error, gitlab.requests) == (True, [])


# Merge requests


def test_a_merge_request_is_with_whoever_holds_it_up(gitlab, tell):
    def holder():
        return item(REQUEST).owner_id, item(REQUEST).waiting_since

    opened = ago(hours=5)
    tell(gitlab.merge_request(34, title="重构", author="zhang", reviewers=["ci-bot", "wang", "chen"], at=opened))
    assert holder() == ("wang", opened)
    tell(gitlab.review(34, "wang", "approved"))
    assert holder() == ("chen", opened)
    tell(gitlab.review(34, "chen", "requested_changes"))
    assert holder() == ("zhang", ago())
    tell(gitlab.review(34, "chen", "unreviewed"))
    assert holder() == ("chen", ago())
    tell(gitlab.review(34, "chen", "approved"))
    assert holder() == ("zhang", ago())
    tell(gitlab.merge_request(34, reviewers=["stranger"]))
    assert holder() == (None, ago())
    tell(gitlab.merge_request(34, state="closed"))
    assert item(REQUEST).state == "cancelled"


@pytest.mark.parametrize("was_seen_as_draft", [True, False])
def test_the_wait_begins_when_a_draft_becomes_ready(gitlab, tell, was_seen_as_draft):
    draft = gitlab.merge_request(34, title="重构", author="zhang", reviewers=["wang"], draft=True, at=ago(days=9))
    if was_seen_as_draft:
        tell(draft)
    tell(gitlab.merge_request(34, draft=False, at=ago(hours=1)))
    found = item(REQUEST)
    assert (found.owner_id, found.priority, found.waiting_since) == ("wang", "normal", ago(hours=1))


def test_an_old_server_gives_no_review_states_and_no_draft_flag(gitlab, hook):
    def old(body, *unsaid):
        attributes = body["object_attributes"]
        attributes["work_in_progress"] = attributes.pop("draft")
        for name in unsaid:
            del attributes[name]
        return {name: part for name, part in body.items() if name != "reviewers"}

    ready = old(gitlab.merge_request(34, title="重构", author="zhang", reviewers=["wang"], at=ago(days=9)))
    ready["object_attributes"]["updated_at"] = ago(hours=1).isoformat()
    account_of(User(**gitlab.user("wang")))
    hook(ready | {"changes": {"title": {"previous": "Draft: 重构"}, "reviewers": [[], [{"re_requested": True}]]}})
    assert (item(REQUEST).owner_id, item(REQUEST).waiting_since) == ("wang", ago(hours=1))
    hook(old(gitlab.merge_request(34), "reviewer_ids", "action"))
    assert item(REQUEST).owner_id == "wang"
    hook(old(gitlab.review(34, "wang")), old(gitlab.merge_request(34)))
    assert item(REQUEST).owner_id == "zhang"


def test_a_reviewer_who_has_commented_is_left_alone_until_the_author_responds(world, gitlab, tell):
    tell(gitlab.merge_request(34, title="重构", author="zhang", reviewers=["wang"], at=ago(days=9)))
    tell(gitlab.comment("wang", "!34", "这里要加测试", ago(minutes=10)))
    reconcile()
    assert item(REQUEST).owner_id == "zhang"

    tell(gitlab.push("zhang", "branch-34", "加测试", at=ago(minutes=5)))
    reconcile()
    assert item(REQUEST).owner_id == "wang"


def test_a_comment_from_before_the_first_poll_counts(world, gitlab):
    gitlab.merge_request(34, title="重构", author="zhang", reviewers=["wang"], at=ago(days=9))
    gitlab.comment("wang", "!34", "这里要加测试", ago(days=8))
    world.run_until(at("16 12:00"))
    assert (item(REQUEST).owner_id, cards(world, "wang")) == ("zhang", [])


@pytest.mark.parametrize(("required", "holder"), [(0, "zhang"), (1, "zhang"), (2, "chen"), (None, "chen")])
def test_a_spare_reviewer_is_not_waited_for(gitlab, tell, required, holder):
    gitlab.approvals_required = required
    tell(gitlab.merge_request(34, title="重构", author="zhang", reviewers=["wang", "chen"], at=ago(days=9)))
    assert item(REQUEST).owner_id == "wang"
    tell(gitlab.review(34, "wang"))
    tell(gitlab.merge_request(34, title="重构结算"))
    assert item(REQUEST).owner_id == holder


# Pipelines


def test_a_red_branch_is_with_whoever_broke_it_since_it_broke(gitlab, tell):
    news = [
        gitlab.pipeline(1, "failed", "chen", ago(hours=9)),
        gitlab.pipeline(2, "success", "chen", ago(hours=8)),
        gitlab.pipeline(3, "failed", "zhang", ago(hours=7)),
        *(gitlab.pipeline(number, "failed", "wang", ago(hours=6)) for number in range(4, 9)),
        gitlab.pipeline(9, "canceled", "wang"),
        gitlab.pipeline(10, "success", "wang", ref="feature"),
    ]
    tell(*reversed(news))
    tell(gitlab.pipeline(3, "failed", "zhang"))
    found = item(PIPELINE)
    assert (found.kind, found.state, found.priority) == ("pipeline", "open", "normal")
    assert (found.owner_id, found.waiting_since) == ("zhang", ago(hours=7))
    tell(gitlab.pipeline(8, "success", "wang"))
    assert item(PIPELINE).state == "done"


def test_an_older_pipeline_that_finishes_later_changes_nothing(gitlab, hook):
    hook(gitlab.pipeline(2, "success", "wang", ago(hours=1)), gitlab.pipeline(1, "failed", "zhang"))
    assert not WorkItem.objects.exists()
    hook(gitlab.pipeline(4, "failed", "wang", ago(hours=1)), gitlab.pipeline(3, "success", "zhang"))
    assert item(PIPELINE).state == "open"


# Activity


def test_commits_and_comments_count_once_on_what_they_touch(gitlab, tell):
    tell(
        *(gitlab.issue(iid, title="对账") for iid in (11, 12, 13, 14)),
        gitlab.merge_request(34, title="重构", author="zhang", source_branch="settle"),
    )
    news = [
        gitlab.push("zhang", "settle", "整理\n\n修复#12，另见 other/project#11", "格式"),
        gitlab.comment("wang", "#13", f"同 backend!34 和 {gitlab.issues[14]['web_url']} &#11;", ago(minutes=5)),
        gitlab.push("chen", "main", "无关"),
        gitlab.comment("zhang", "#11", "changed the description", system=True),
        gitlab.push("project_7_bot_5f3a", "settle", "Bump #11"),
    ]
    tell(*news)
    expected = [
        ("chen", None),
        *(("wang", each) for each in (REQUEST, "gitlab:shop:backend#13", "gitlab:shop:backend#14")),
        *(("zhang", each) for each in (REQUEST, ISSUE)),
    ]
    assert activity() == expected
    assert item("gitlab:shop:backend#13").last_activity_at == ago(minutes=5)
    reconcile()
    assert activity() == expected
    assert "修复" not in stored()


def test_making_or_deleting_a_branch_is_not_activity(gitlab, hook):
    push = gitlab.push("zhang", "settle", "整理")
    hook(push | {"after": "0" * 40}, push | {"commits": [], "total_commits_count": 0})
    assert activity() == []


def test_new_commits_in_a_fork_are_activity(gitlab, tell):
    tell(gitlab.merge_request(34, title="重构", author="zhang", source_project_id=99))
    pushed = gitlab.merge_request(34, sha="a" * 40)
    pushed["object_attributes"]["oldrev"] = "b" * 40
    tell(pushed)
    reconcile()
    assert activity() == [("zhang", REQUEST)]


# People


def test_an_admin_binds_a_stranger_and_old_work_stays_old(world, gitlab, admin_client):
    gitlab.user("zs", name="张三")
    gitlab.merge_request(34, title="重构", author="wang", reviewers=["zs"], at=ago(days=90))
    world.settle()
    assert item(REQUEST).owner is None

    stranger, page = GitLabUser.objects.get(username="zs"), "/admin/facts/gitlabuser/"
    assert admin_client.get(page).context["cl"].result_list[0] == stranger
    assert list(admin_client.get(page, {"unbound": "yes"}).context["cl"].result_list) == [stranger]
    assert admin_client.post(f"{page}{stranger.pk}/change/", {"person": "zhang"}).status_code == 302
    world.run_until(at("16 10:00"))
    assert (item(REQUEST).owner_id, item(REQUEST).waiting_since) == ("zhang", at("16 09:00") - timedelta(days=90))
    assert world.transcript() == []


def test_an_admin_can_bind_a_username_in_advance_but_only_once(gitlab, admin_client):
    answers = [admin_client.post("/admin/facts/gitlabuser/add/", {"username": "@Lei", "person": "lead"}) for _ in "12"]
    assert [each.status_code for each in answers] == [302, 200]
    assert account_of(User(id=50, username="lei")).person_id == "lead"


def test_an_account_is_known_by_its_id_before_its_username(gitlab):
    Person.objects.filter(pk="zhao").update(external_ids={"gitlab": "Zhao6"})
    assert account_of(User(id=50)).person is None
    seen = [(50, "zhang"), (50, "san"), (None, "san"), (51, "zhang"), (52, "zhao6")]
    people = [account_of(User(id=number, username=name)).person_id for number, name in seen]
    assert people == ["zhang", "zhang", "zhang", None, "zhao"]


def test_an_erased_persons_name_does_not_come_back_with_the_next_poll(gitlab):
    gitlab.merge_request(34, title="重构", author="zhang", reviewers=["wang"])
    reconcile()
    Person.objects.filter(pk="zhang").update(status="left")
    erase("zhang", by="admin")
    reconcile()
    assert sorted(GitLabUser.objects.values_list("username", flat=True)) == ["", "chen", "wang"]
