"""Routes HTTP requests to the tenant, and spoils the ones it was told to."""

import json
import threading
from collections import deque
from typing import Any

from sandbox.feishu.accounts import AUTHORIZE, USER_INFO, USER_TOKEN, Accounts
from sandbox.feishu.groups import Groups
from sandbox.feishu.long_connection import LongConnection
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.registration import REGISTRATION, Registration
from sandbox.feishu.service import Service
from sandbox.feishu.tenant import BOT_ID, Tenant
from sandbox.feishu.web import Reply, Request

DISCOVERY = "/callback/ws/endpoint"
TOKEN = "/open-apis/auth/v3/tenant_access_token/internal"
MESSAGES = "/open-apis/im/v1/messages"
UPLOADS = {"/open-apis/im/v1/files": "file", "/open-apis/im/v1/images": "image"}
SCOPES = "/open-apis/application/v6/scopes"
CONNECTIONS = "/open-apis/event/v1/connection"
BOT = "/open-apis/bot/v3/info"


class Api:
    def __init__(self, tenant: Tenant, long_connection: LongConnection, services: list[Service]) -> None:
        self.services = services
        self.groups = Groups(tenant)
        self.accounts = Accounts()
        self.registration = Registration()
        self.tenant = tenant
        self.long_connection = long_connection
        self.lock = threading.Lock()
        self.stopped = threading.Event()
        self.replies_to_lose = 0
        # Given in place of the real answers, in order. None stands for never answering.
        self.scripted: dict[str, deque[Reply | None]] = {path: deque() for path in (DISCOVERY, TOKEN, MESSAGES)}

    def respond(self, request: Request) -> Reply | None:
        with self.lock:
            if not (script := self.scripted.get(request.path)):
                try:
                    return self._route(request)
                except Refusal as refusal:
                    return Reply({"code": refusal.code, "msg": refusal.msg}, refusal.status, refusal.headers)
            reply = script.popleft()
        if reply is None:
            self.stopped.wait()
        return reply

    def _route(self, request: Request) -> Reply | None:
        route = request.method, request.path
        parent, _, message_id = request.path.rpartition("/")
        if route == ("POST", TOKEN):
            return Reply({"code": 0, "msg": "ok"} | self.tenant.issue_token(_json(request)))
        if route == ("POST", DISCOVERY):
            return _success(self.long_connection.discover(_json(request)))
        if request.method == "POST" and request.path.startswith(MESSAGES):
            return self._reply(request, parent.rpartition("/")[2]) if message_id == "reply" else self._send(request)
        if route == ("GET", MESSAGES):
            return self._list(request)
        if parent == MESSAGES and request.method in ("GET", "PATCH"):
            return self._get_or_patch(request, message_id)
        if request.method == "POST" and request.path in UPLOADS:
            self.tenant.admit(request.token, request.path)
            return _success(self.tenant.files.upload(UPLOADS[request.path], request))
        is_a_file = parent in UPLOADS or (parent.startswith(MESSAGES) and parent.endswith("/resources"))
        if request.method == "GET" and is_a_file:
            self.tenant.admit(request.token, "download")
            return self.tenant.files.download(message_id)
        if route == ("GET", SCOPES):
            self.tenant.admit(request.token, "scopes")
            return _success({"scopes": self.tenant.scopes})
        if route == ("GET", BOT):
            self.tenant.admit(request.token, "bot")
            return Reply({"code": 0, "msg": "ok", "bot": {"open_id": BOT_ID, "app_name": "清海", "activate_status": 2}})
        return self._route_to_product(request)

    def _route_to_product(self, request: Request) -> Reply | None:
        route = request.method, request.path
        if route == ("POST", REGISTRATION):
            return self.registration.answer(request)
        if route == ("GET", CONNECTIONS):
            self.tenant.admit(request.token, "connections")
            return _success({"online_instance_cnt": self.long_connection.client_count})
        if route == ("GET", AUTHORIZE):
            return self.accounts.authorize(request)
        if route == ("POST", USER_TOKEN):
            return self.accounts.exchange(_json(request))
        if route == ("GET", USER_INFO):
            return self.accounts.user_info(request)
        for service in self.services:
            if request.path.startswith(service.paths):
                return self._serve(service, request)
        return Reply("404 page not found", 404)

    def _serve(self, service: Service, request: Request) -> Reply | None:
        self.tenant.admit(request.token, type(service).__name__)
        service.requests.append(request)
        if service.calls_to_throttle:
            service.calls_to_throttle -= 1
            raise Refusal(99991400, "request trigger frequency limit", 429, {"x-ogw-ratelimit-reset": "30"})
        answer = service.answer(request, _json(request) if request.body else {})
        if service.replies_to_lose and request.path.endswith(service.replies_to_lose[0]):
            del service.replies_to_lose[0]
            return None
        return answer if isinstance(answer, Reply) else _success(answer)

    def _get_or_patch(self, request: Request, message_id: str) -> Reply:
        self.tenant.admit(request.token, request.method.lower())
        if request.method == "GET":
            return _success({"items": self.groups.get(message_id) or self.tenant.get(message_id)})
        return _success(self.tenant.patch(message_id, _json(request), len(request.body)))

    def _list(self, request: Request) -> Reply | None:
        if request.query.get("container_id") in self.groups.chats or request.query.get("container_id_type") == "thread":
            return self._serve(self.groups, request)
        self.tenant.admit(request.token, "list")
        return _success(self.tenant.list_messages(request.query))

    def _send(self, request: Request) -> Reply | None:
        self.tenant.admit(request.token, "send")
        return self._sent(self.tenant.send(request.query, _json(request), len(request.body)))

    def _reply(self, request: Request, message_id: str) -> Reply | None:
        self.tenant.admit(request.token, "reply")
        chat_id, parent = self.groups.find(message_id)
        body, place = _json(request) | {"receive_id": chat_id}, {"parent_id": message_id, "thread_id": parent.thread_id}
        return self._sent(self.tenant.send({"receive_id_type": "chat_id"}, body, len(request.body), **place))

    def _sent(self, sent: dict[str, Any]) -> Reply | None:
        if self.replies_to_lose:
            self.replies_to_lose -= 1
            return None
        return _success(sent)


def _success(data: dict[str, Any]) -> Reply:
    return Reply({"code": 0, "msg": "success", "data": data})


def _json(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(request.body)
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise Refusal(9499, "Bad Request")
    return body
