"""What is in a message: its words, and whatever else was sent with them."""

import json
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from connectors.errors import MalformedEvent
from connectors.feishu.fields import optional, required
from connectors.feishu.markup import LINK

PLACEHOLDER = re.compile(r"@_(?:user_\d+|all)")
SCHEME = re.compile(r"^(?:https?://|mailto:|tel:)", re.IGNORECASE)
KINDS = {"file": "file", "image": "image", "img": "image", "audio": "voice", "media": "video", "folder": "folder"}
USUAL_NAMES = {"image": "image.png", "voice": "voice.opus", "video": "video.mp4"}


@dataclass
class Content:
    text: str | None = None
    # The open_id behind each name.
    mentions: dict[str, str] = field(default_factory=dict)
    # Each has a `kind` (one of KINDS, or "forward"), a `key` and a `name`.
    attachments: list[dict[str, str]] = field(default_factory=list)


def read_content(message_type: str, serialized: str, mentions: list[Any]) -> Content:
    names = {required(mention, "key"): optional(mention, "name", "") for mention in mentions}
    open_ids = {optional(mention, "name", ""): optional(mention, "id.open_id", "") for mention in mentions}
    content = Content(mentions={name: open_id for name, open_id in open_ids.items() if name and open_id})
    # A message that was recalled at once can arrive without content.
    if not serialized:
        return content
    if message_type == "merge_forward":
        content.attachments.append({"kind": "forward", "key": "", "name": ""})
    elif message_type == "text":
        content.text = optional(_decoded(serialized), "text", "")
    elif message_type == "post":
        _read_post(_decoded(serialized), content)
    elif message_type == "interactive":
        # Of a card, Feishu gives a digest in the form of a post.
        card = _decoded(serialized)
        rows = [row if isinstance(row, list) else [row] for row in optional(card, "elements", list[Any]())]
        nodes = [[node for node in row if isinstance(node, dict) and isinstance(node.get("text"), str)] for row in rows]
        _read_post({"title": card.get("title"), "content": nodes}, content)
    elif message_type in KINDS:
        _attach(KINDS[message_type], _decoded(serialized), content)
    if content.text:
        content.text = LINK.sub(_as_typed, _with_names(content.text, {"@_all": "all"} | names))
    return content


def _decoded(serialized: str) -> Any:
    try:
        return json.loads(serialized)
    except ValueError:
        raise MalformedEvent("event.message.content is not JSON") from None


def _read_post(post: Any, content: Content) -> None:
    body = _in_its_language(post)
    paragraphs = optional(body, "content", list[Any]()) or optional(body, "content_v2", list[Any]())
    if not all(isinstance(paragraph, list) for paragraph in paragraphs):
        raise MalformedEvent("A paragraph of the post is not a list")
    lines = ["".join(_read_node(node, content) for node in paragraph) for paragraph in paragraphs]
    content.text = "\n".join([optional(body, "title", ""), *lines]).strip() or None
    # A file with a caption is a post, with its files beside the paragraphs.
    for file in optional(post, "files", list[Any]()) + optional(body, "files", list[Any]()):
        _attach("folder" if optional(file, "is_folder", False) else "file", file, content)


def _in_its_language(post: Any) -> Any:
    """Some clients put the post under a key such as zh_cn, and that under `post`."""
    for _level in range(2):
        if isinstance(post, dict) and post.keys().isdisjoint(("content", "content_v2")):
            post = next((value for value in post.values() if isinstance(value, dict)), post)
    return post


def _read_node(node: Any, content: Content) -> str:
    text = optional(node, "text", "")
    match tag := required(node, "tag"):
        case "at":
            name, user_id = optional(node, "user_name", ""), optional(node, "user_id", "")
            if user_id.startswith("ou_"):
                known = {open_id: known_as for known_as, open_id in content.mentions.items()}
                name = known.get(user_id) or name or user_id
                content.mentions[name] = user_id
            return f"@{name}" if name else user_id
        case "a":
            href = optional(node, "href", "")
            return f"[{text or href}]({href})" if href else text
        case "emotion":
            return f"[{optional(node, 'emoji_type', '')}]"
    if tag in KINDS:
        _attach(KINDS[tag], node, content)
    return text


def _attach(kind: str, described: Any, content: Content) -> None:
    key = optional(described, "image_key" if kind == "image" else "file_key", "")
    if key and all(each["key"] != key for each in content.attachments):
        name = optional(described, "file_name", "") or USUAL_NAMES.get(kind, kind)
        content.attachments.append({"kind": kind, "key": key, "name": name})


def _as_typed(link: re.Match[str]) -> str:
    """Feishu makes a link of whatever looks like an address. One with a label of its own stays a link."""
    label, target = (SCHEME.sub("", unquote(link[part])).rstrip("/").lower() for part in ("label", "url"))
    return link["label"] if label == target else link[0]


def _with_names(text: str, names: dict[str, str]) -> str:
    def named(found: re.Match[str]) -> str:
        # Digits typed straight after a mention run into its number, so the longest known key wins.
        key = max((key for key in names if found[0].startswith(key)), key=len, default=None)
        return found[0] if key is None else f"@{names[key]}{found[0].removeprefix(key)}"

    return PLACEHOLDER.sub(named, text)
