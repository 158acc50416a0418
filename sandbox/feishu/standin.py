"""The stand-in as tests, the simulator and the demo use it."""

from datetime import datetime
from typing import Any, Literal, Self

from pydantic import TypeAdapter

from sandbox.feishu import users
from sandbox.feishu.api import DISCOVERY, MESSAGES, TOKEN, Api
from sandbox.feishu.approvals import Approvals
from sandbox.feishu.bitable import Bitable
from sandbox.feishu.calendar import Calendars
from sandbox.feishu.cards import controls
from sandbox.feishu.directory import Directory
from sandbox.feishu.documents import Documents
from sandbox.feishu.drive import Drive
from sandbox.feishu.files import File
from sandbox.feishu.long_connection import Ack, LongConnection
from sandbox.feishu.record import Message
from sandbox.feishu.speech import Speech
from sandbox.feishu.tasks import Tasks
from sandbox.feishu.tenant import APP_ID, APP_SECRET, BOT_ID, Tenant
from sandbox.feishu.web import Reply, Request, WebServer
from sandbox.loopback import HOST

HISTORY = TypeAdapter(list[Message])


class FeishuStandIn:
    """Serves while its `with` block runs. Rates and lifetimes follow `datetime.now`, even when that is frozen."""

    app_id = APP_ID
    app_secret = APP_SECRET
    bot_id = BOT_ID
    controls = staticmethod(controls)

    def __init__(self, port: int = 0) -> None:
        self._port = port
        self._tenant = Tenant()
        self._long_connection = LongConnection()
        self.directory, self.approvals, self.documents = Directory(), Approvals(), Documents()
        self.tasks, self.bitable, self.calendars, self.drive = Tasks(), Bitable(), Calendars(), Drive()
        self.speech, self.cardkit = Speech(), self._tenant.cardkit
        services = [
            self.speech,
            self.cardkit,
            self.directory,
            self.approvals,
            self.documents,
            self.tasks,
            self.bitable,
            self.calendars,
            self.drive,
        ]
        self._api = Api(self._tenant, self._long_connection, services)
        self.groups, self.accounts = self._api.groups, self._api.accounts
        self.registration = self._api.registration
        self._web: WebServer | None = None

    def __enter__(self) -> Self:
        self.up()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.down()

    @property
    def base_url(self) -> str:
        return f"http://{HOST}:{self._port}"

    # The record

    @property
    def messages(self) -> list[Message]:
        """What the bot sent, oldest first."""
        return [message for message in self._tenant.history if message.from_bot]

    @property
    def throttled(self) -> int:
        """How many calls were refused for being over the app's rate."""
        return self._tenant.throttled

    def lift_rate_limits(self) -> None:
        self._tenant.lift_rate_limits()

    def chat(self, open_id: str) -> list[Message]:
        return [message for message in self._tenant.history if message.open_id == open_id]

    def file_of(self, message: Message) -> File:
        return self._tenant.files.by_key[message.content[f"{message.msg_type}_key"]]

    def dump(self) -> str:
        """Every chat as JSON, for `load`."""
        with self._api.lock:
            return HISTORY.dump_json(self._tenant.history).decode()

    def load(self, dumped: str) -> None:
        with self._api.lock:
            self._tenant.history = HISTORY.validate_json(dumped)

    # Being a user

    def message_event(self, open_id: str, text: str, parent_id: str = "") -> dict[str, Any]:
        """Adds the person's message to the chat and returns its event, without delivering it."""
        return self.event_of(open_id, "text", {"text": text}, parent_id)

    def file_event(self, open_id: str, name: str, data: bytes) -> dict[str, Any]:
        return self.event_of(open_id, "file", {"file_key": self.keep_file(name, data), "file_name": name})

    def forward_event(self, open_id: str, *said: tuple[str, str]) -> dict[str, Any]:
        """A forwarded thread, given as the open_id and the text of each message."""
        event = self.event_of(open_id, "merge_forward", {})
        event["event"]["message"]["content"] = "Merged and Forwarded Message"
        self._tenant.forwarded[event["event"]["message"]["message_id"]] = [
            Message(
                open_id=who, msg_type="text", content={"text": text}, current_content={"text": text}, from_bot=False
            )
            for who, text in said
        ]
        return event

    def keep_file(self, name: str, data: bytes, kind: str = "file") -> str:
        """The key by which a message can name it."""
        return self._tenant.files.keep(kind, name, data)

    def event_of(self, open_id: str, msg_type: str, content: dict[str, Any], parent_id: str = "") -> dict[str, Any]:
        said: dict[str, Any] = {"content": content, "current_content": content, "parent_id": parent_id}
        message = Message(open_id=open_id, msg_type=msg_type, from_bot=False, **said)
        with self._api.lock:
            self._tenant.history.append(message)
        return users.message_event(message)

    def press_event(
        self,
        open_id: str,
        message: Message,
        control: dict[str, Any],
        option: datetime | str | None = None,
        **filled: datetime | str | None,
    ) -> dict[str, Any]:
        """Raises ValueError for what no person could do, such as picking someone who is not offered."""
        return users.press_event(open_id, message, control, option, filled)

    def apply_response(self, message: Message, response: dict[str, Any] | None) -> None:
        """Raises Refusal where Feishu would show the person an error."""
        with self._api.lock:
            users.apply_response(message, response)

    def push(self, envelope: dict[str, Any]) -> Ack:
        """Delivers an event once. Raises ConnectionError without a client, and TimeoutError after 3 s."""
        ack = self._long_connection.deliver(envelope)
        match envelope:
            case {"event": {"context": {"open_message_id": message_id}}} if ack.response is not None:
                self.apply_response(self._tenant.find(message_id), ack.response)
        return ack

    def wait_until_connected(self, timeout: float = 60) -> None:
        self._long_connection.wait_until(True, timeout)

    def wait_until_disconnected(self, timeout: float = 60) -> None:
        self._long_connection.wait_until(False, timeout)

    # Faults

    def down(self) -> None:
        """Refuses connections, and drops the long ones, until `up`."""
        if self._web is not None:
            self._web.stop()
            self._web = None
        self._api.stopped.set()
        with self._api.lock:
            self._long_connection.stop()

    def up(self) -> None:
        if self._web is None:
            self._api.stopped.clear()
            self._web = WebServer(self._port, self.respond)
            self._port = self._web.port

    def respond(self, request: Request) -> Reply | None:
        """Every HTTP request passes here, so that a subclass can watch or spoil it."""
        return self._api.respond(request)

    def lose_next_reply(self) -> None:
        """Takes the next valid message, then drops the connection without answering."""
        self._api.replies_to_lose += 1

    def refuse(self, open_id: str, code: int = 230013) -> None:
        self._tenant.refused[open_id] = code

    def grant(self, *names: str, status: int = 1, kind: str = "tenant") -> None:
        self._tenant.scopes += [{"scope_name": name, "grant_status": status, "scope_type": kind} for name in names]

    def accept(self, open_id: str) -> None:
        self._tenant.refused.pop(open_id, None)

    def reject_next_card(self) -> None:
        self._tenant.cards_to_reject += 1

    def expire_tokens(self) -> None:
        with self._api.lock:
            self._tenant.tokens.clear()

    def answer_next(self, call: Literal["token", "messages", "discovery"], body: Any, status: int = 200) -> None:
        """Gives this answer without acting on the request. "messages" covers sending and listing."""
        self._script(call, Reply(body, status))

    def hang_next(self, call: Literal["token", "messages", "discovery"]) -> None:
        """Accepts the connection, then neither acts nor answers."""
        self._script(call, None)

    def refuse_next_upgrade(self, status: Literal[403, 514]) -> None:
        self._long_connection.upgrade_refusals.append(status)

    def drop_connections(self) -> None:
        self._long_connection.drop_clients()

    def _script(self, call: str, reply: Reply | None) -> None:
        self._api.scripted[{"token": TOKEN, "messages": MESSAGES, "discovery": DISCOVERY}[call]].append(reply)
