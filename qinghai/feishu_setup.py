"""The Feishu app's part of `qinghai setup`."""

from collections.abc import Collection

import segno

from connectors.feishu.registration import Registered, register
from connectors.feishu.scopes import STARTING, Feature, feature_called

STEPS = """Only Feishu's developer console can do the rest ({console}):
  1. Start `qinghai run` in this folder. The console accepts the long connection only while a client is on it.
  2. Under Events & Callbacks, choose the long connection for events, and again for callbacks.
  3. Let the availability range cover everyone whom Qinghai may contact, and the contacts range all members.
  4. Publish a version. Scopes, events and ranges apply only after that.
Then prove it with `qinghai doctor --card {who} --all`."""


def create_app() -> Registered:
    features = [feature_called(name) for name in STARTING]
    print(f"The app will ask for: {'; '.join(STARTING)}. `qinghai setup --add FEATURE` adds more later.")
    return register(features, _show)


def add_to_app(features: Collection[Feature], app_id: str) -> Registered:
    return register(features, _show, app_id)


def remaining_steps(base_url: str, app_id: str, owner: str) -> str:
    return STEPS.format(console=f"{base_url}/app/{app_id}".rstrip("/"), who=owner or "YOUR_NAME")


def _show(link: str) -> None:
    print("Scan this with Feishu on your phone, or open the link below it. Ctrl-C stops.")
    try:
        segno.make_qr(link, error="l").terminal(compact=True, border=2)
    except (segno.DataOverflowError, UnicodeEncodeError):
        print("(The code cannot be drawn here.)")
    print(link, "Waiting for Feishu...", sep="\n", flush=True)
