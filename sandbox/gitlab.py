"""A GitLab on loopback, with one project. Each change returns the webhook body that GitLab would send for it."""

import hmac
import json
import re
import threading
from base64 import b64decode, b64encode
from collections.abc import Sequence
from datetime import UTC, date, datetime
from hashlib import sha256
from itertools import count
from typing import Any, Self
from urllib.parse import quote, urlencode
from uuid import uuid4

from sandbox.feishu.web import Reply, Request, WebServer
from sandbox.loopback import HOST

Json = dict[str, Any]

PROJECT_ID = 7
WEB = "https://gitlab.example.com"
NOT_FOUND = Reply({"message": "404 Not found"}, 404)
# A webhook has these in another form or place.
API_ONLY = ("web_url", "issue_type", "labels", "assignees", "author", "reviewers", "sha")


class GitLabStandIn:
    """Serves while its `with` block runs. People are given by username, and times default to now."""

    token = "glpat-stand-in"

    def __init__(self, path: str = "shop/backend", port: int = 0) -> None:
        self.path, self._port = path, port
        self.project: Json = {"id": PROJECT_ID, "path_with_namespace": path, "default_branch": "main"}
        self.issues: dict[int, Json] = {}
        self.merge_requests: dict[int, Json] = {}
        self.pipelines: dict[int, Json] = {}
        self.requests: list[Request] = []
        self.largest_page = 100
        # The free edition counts no approvals.
        self.approvals_required: int | None = None
        # Pairs of an issue and one that blocks it.
        self.blocked_by: list[tuple[int, int]] = []
        # The token's user, what has been written with it, and the webhooks that this would have caused.
        self.token_user = "root"
        self.issue_notes: dict[int, list[Json]] = {}
        self.hooks_of_writes: list[Json] = []
        # How many of the next writes are made, but answered with HTTP 502.
        self.answers_to_lose = 0
        self._users: dict[str, Json] = {}
        self._reviews: dict[int, dict[str, Json]] = {}
        self._notes: dict[int, list[Json]] = {}
        self._commits: dict[str, list[Json]] = {}
        self._heads: dict[str, str] = {}
        self._events: list[Json] = []
        self._faults: list[tuple[str, Reply]] = []
        self._ids = count(1001)
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._web = WebServer(self._port, self._respond)
        self._port = self._web.port
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._web.stop()

    @property
    def base_url(self) -> str:
        return f"http://{HOST}:{self._port}"

    # Working in the project

    def user(self, username: str, name: str = "") -> Json:
        new = {"id": len(self._users) + 1, "username": username, "name": name or username, "state": "active"}
        return self._users.setdefault(username, new)

    def issue(
        self, iid: int, *, assignees: Sequence[str] | None = None, at: datetime | None = None, **fields: Any
    ) -> Json:
        """Open or change one. `fields` are the API's: title, state, due_date, labels, issue_type, confidential..."""
        new = {"issue_type": "issue", "confidential": False, "labels": [], "assignees": [], "severity": "UNKNOWN"}
        issue, action = self._put(self.issues, "issues", iid, new, fields, at)
        if assignees is not None:
            issue["assignees"] = [self.user(each) for each in assignees]
        attributes = {
            "type": issue["issue_type"].title(),
            "severity": issue["severity"].lower(),
            "assignee_ids": [each["id"] for each in issue["assignees"]],
            "action": action,
        }
        return self._hook(
            "work_item" if issue["issue_type"] == "task" else "issue",
            "root",
            object_attributes=_as_in_hooks(issue) | attributes,
            assignees=issue["assignees"],
            labels=[{"title": each} for each in issue["labels"]],
        )

    def merge_request(
        self,
        iid: int,
        *,
        author: str = "",
        reviewers: Sequence[str] | None = None,
        at: datetime | None = None,
        **fields: Any,
    ) -> Json:
        """Open one, which needs an author, or change it. `fields` are the API's: title, state, draft..."""
        was_draft = self.merge_requests.get(iid, {}).get("draft")
        new = {"draft": False, "source_branch": f"branch-{iid}", "sha": _sha(), "reviewers": []}
        new |= {"source_project_id": PROJECT_ID, "target_project_id": PROJECT_ID}
        request, action = self._put(self.merge_requests, "merge_requests", iid, new, fields, at)
        if author:
            request["author"] = self.user(author)
        if reviewers is not None:
            known, asked = self._reviews.get(iid, {}), {"state": "unreviewed", "created_at": _iso(at)}
            self._reviews[iid] = {each: known.get(each, {"user": self.user(each), **asked}) for each in reviewers}
            request["reviewers"] = [self.user(each) for each in reviewers]
        body = self._merge_request_hook(iid, request["author"]["username"], action)
        if was_draft and not request["draft"]:
            note = {"system": True, "body": "marked this merge request as **ready**", "created_at": _iso(at)}
            self._notes.setdefault(iid, []).insert(0, note)
            body["changes"] = {"draft": {"previous": True, "current": False}}
        return body

    def review(self, iid: int, reviewer: str, state: str = "approved") -> Json:
        self._reviews[iid][reviewer]["state"] = state
        self.merge_requests[iid]["updated_at"] = _iso()
        approval = "approved" if self._approvals(iid).get("approvals_left") == 0 else "approval"
        return self._merge_request_hook(iid, reviewer, approval if state == "approved" else "update")

    def pipeline(self, number: int, status: str, user: str, at: datetime | None = None, **fields: Any) -> Json:
        """On the default branch unless `ref` says otherwise. The same number again is a retry."""
        self.pipelines[number] = pipeline = {
            "id": number,
            "ref": self.project["default_branch"],
            "source": "push",
            "status": status,
            "user": self.user(user),
            "updated_at": _iso(at),
            "finished_at": _iso(at) if status in ("success", "failed", "canceled") else None,
            "web_url": f"{WEB}/{self.path}/-/pipelines/{number}",
            **fields,
        }
        variables = [{"key": "DEPLOY_KEY", "value": "not-for-storing"}]
        return self._hook("pipeline", user, object_attributes=_as_in_hooks(pipeline) | {"variables": variables})

    def comment(self, user: str, on: str, text: str, at: datetime | None = None, system: bool = False) -> Json:
        """`on` is `#12` or `!34`."""
        kind, name = ("Issue", "issue") if on[0] == "#" else ("MergeRequest", "merge_request")
        iid = int(on[1:])
        note = {"id": next(self._ids), "noteable_type": kind, "system": system, "created_at": _iso(at)}
        if not system:
            self._event(user, at, action_name="commented on", note=note | {"body": text, "noteable_iid": iid})
        target = _as_in_hooks((self.issues if on[0] == "#" else self.merge_requests)[iid])
        return self._hook("note", user, object_attributes=_as_in_hooks(note) | {"note": text}, **{name: target})

    def push(self, user: str, branch: str, *messages: str, at: datetime | None = None) -> Json:
        """One commit a message, oldest first."""
        commits = [{"id": _sha(), "message": each, "author": {"email": f"{user}@example.com"}} for each in messages]
        before, after = self._heads.get(branch), str(commits[-1]["id"])
        self._heads[branch], self._commits[after] = after, commits[::-1]
        summary = {"action": "pushed" if before else "created", "ref_type": "branch", "ref": branch}
        span = {"commit_from": before, "commit_to": after, "commit_count": len(commits)}
        self._event(user, at, push_data=summary | span | {"commit_title": messages[-1].partition("\n")[0]})
        pusher = {f"user_{name}": value for name, value in self.user(user).items()}
        body = self._hook("push", user, ref=f"refs/heads/{branch}", before=before or "0" * 40, after=after, **pusher)
        del body["user"]
        return body | {"commits": commits[-20:], "total_commits_count": len(commits)}

    # Faults

    def expire_token(self) -> None:
        """`token` is then the new one, which the client has yet to be given."""
        self.token = f"glpat-{uuid4().hex}"

    def answer_next(self, matching: str, status: int, body: Any = "", retry_after: int | None = None) -> None:
        """For the next request whose path and query contain `matching`."""
        self._faults.append((matching, Reply(body, status, {"Retry-After": str(retry_after)} if retry_after else {})))

    # Behind the scenes

    def _put(
        self, table: dict[int, Json], name: str, iid: int, new: Json, fields: Json, at: datetime | None
    ) -> tuple[Json, str]:
        before = table.get(iid)
        born = {"iid": iid, "state": "opened", "created_at": _iso(at), "web_url": f"{WEB}/{self.path}/-/{name}/{iid}"}
        given = {key: each.isoformat() if isinstance(each, date) else each for key, each in fields.items()}
        row: Json = (before or born | new) | given | {"updated_at": _iso(at)}
        table[iid] = row
        if before and before["state"] != row["state"]:
            return row, {"opened": "reopen", "closed": "close", "merged": "merge"}.get(row["state"], "update")
        return row, "update" if before else "open"

    def _event(self, user: str, at: datetime | None, **fields: Any) -> None:
        self._events.append({"id": next(self._ids), "author": self.user(user), "created_at": _iso(at), **fields})

    def _hook(self, kind: str, actor: str, **fields: Any) -> Json:
        project, user = self.project | {"web_url": f"{WEB}/{self.path}"}, self.user(actor)
        return {"object_kind": kind, "user": user | {"email": f"{actor}@example.com"}, "project": project, **fields}

    def _merge_request_hook(self, iid: int, actor: str, action: str) -> Json:
        request, reviews = self.merge_requests[iid], self._reviews.get(iid, {}).values()
        attributes = {
            "author_id": request["author"]["id"],
            "reviewer_ids": [each["user"]["id"] for each in reviews],
            "last_commit": {"id": request["sha"]},
            "action": action,
        }
        reviewers = [each["user"] | {"state": each["state"]} for each in reviews]
        return self._hook(
            "merge_request", actor, object_attributes=_as_in_hooks(request) | attributes, reviewers=reviewers
        )

    def _respond(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            target = f"{request.path}?{urlencode(request.query)}"
            if fault := next((each for each in self._faults if each[0] in target), None):
                self._faults.remove(fault)
                return fault[1]
        if request.token != self.token:
            return Reply({"error": "invalid_token"}, 401)
        route = re.fullmatch(r"/api/v4/projects/([^/]+)/?(.*)", request.path)
        if not route or route[1].lower() not in (str(PROJECT_ID), quote(self.path, safe="").lower()):
            return NOT_FOUND
        if request.method != "GET":
            return self._write(request.method, route[2].split("/"), json.loads(request.body))
        found = self._find(route[2].split("/"), request.query)
        if found is None:
            return NOT_FOUND
        return self._page(request, found) if isinstance(found, list) else Reply(found)

    def _write(self, method: str, parts: list[str], body: Json) -> Reply:
        match method, parts:
            case "POST", ["issues", iid, "notes"] if int(iid) in self.issues:
                self.issue_notes.setdefault(int(iid), []).insert(0, body)
                self.hooks_of_writes.append(self.comment(self.token_user, f"#{iid}", body["body"]))
            case "PUT", ["issues", iid] if int(iid) in self.issues:
                closing: Json = {"state": "closed"} if body.pop("state_event", "") == "close" else {}
                self.hooks_of_writes.append(self.issue(int(iid), **body, **closing))
            case _:
                return NOT_FOUND
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            return Reply("", 502)
        return Reply(body)

    def _find(self, parts: list[str], query: dict[str, str]) -> Json | list[Json] | None:
        tables = {"issues": self.issues, "merge_requests": self.merge_requests, "pipelines": self.pipelines}
        match parts:
            case [""]:
                return self.project
            case [name] if name in tables:
                rows = [row for _, row in sorted(tables[name].items(), reverse=query.get("sort") != "asc")]
                rows = [row for row in rows if all(row[key] == query[key] for key in query.keys() & {"state", "ref"})]
                # A list of pipelines says less than each one's own page.
                return [{key: row[key] for key in row.keys() - {"user", "finished_at"}} for row in rows]
            case [name, number] if name in tables:
                return tables[name].get(int(number))
            case ["merge_requests", iid, part]:
                return self._part_of_merge_request(int(iid), part)
            case ["issues", iid, "notes"]:
                return self.issue_notes.get(int(iid), [])
            case ["issues", iid, "links"]:
                others = [f"{self.path}#{blocker}" for blocked, blocker in self.blocked_by if blocked == int(iid)]
                return [{"link_type": "is_blocked_by", "references": {"full": each}} for each in others]
            case ["events"]:
                events = [each for each in self._events if each["created_at"][:10] > query.get("after", "")]
                return sorted(events, key=lambda each: (each["created_at"], each["id"]), reverse=True)
            case ["repository", "commits"]:
                return self._commits.get(query["ref_name"].rpartition("..")[2])
        return None

    def _part_of_merge_request(self, iid: int, part: str) -> Json | list[Json] | None:
        reviews = list(self._reviews.get(iid, {}).values())
        parts: dict[str, Json | list[Json]] = {
            "reviewers": reviews,
            "approvals": self._approvals(iid),
            "notes": self._notes.get(iid, []),
        }
        return parts.get(part)

    def _approvals(self, iid: int) -> Json:
        given = [{"user": each["user"]} for each in self._reviews.get(iid, {}).values() if each["state"] == "approved"]
        required = self.approvals_required
        return {"approved_by": given} | ({} if required is None else {"approvals_left": max(required - len(given), 0)})

    def _page(self, request: Request, rows: list[Json]) -> Reply:
        size, page = min(int(request.query.get("per_page", 20)), self.largest_page), int(request.query.get("page", 1))
        following = f"{self.base_url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(rows) else {}
        return Reply(rows[(page - 1) * size : page * size], headers=headers)


def delivery(body: Json | bytes, token: str = "", signing_token: str = "") -> tuple[bytes, dict[str, str]]:
    """The bytes and headers of one webhook request. Posting them twice is a resend."""
    content = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
    key, now = str(uuid4()), str(int(datetime.now(UTC).timestamp()))
    headers = {"Idempotency-Key": key, "webhook-id": key, "webhook-timestamp": now}
    if token:
        headers["X-Gitlab-Token"] = token
    if signing_token:
        secret = b64decode(signing_token.removeprefix("whsec_"))
        signature = hmac.digest(secret, f"{key}.{now}.".encode() + content, "sha256")
        headers["webhook-signature"] = f"v1,{b64encode(signature).decode()}"
    return content, headers


def _as_in_hooks(row: Json) -> Json:
    """Webhooks name the link differently, and write times in a form of their own."""
    kept = {key: value for key, value in row.items() if key not in (*API_ONLY, "user")}
    times = {key: f"{value[:10]} {value[11:19]} UTC" for key, value in kept.items() if key.endswith("_at") and value}
    return kept | times | {"url": row.get("web_url")}


def _iso(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _sha() -> str:
    return sha256(uuid4().bytes).hexdigest()[:40]
