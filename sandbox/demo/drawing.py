"""Messages as HTML, drawn from the JSON that the stand-in accepted."""

import html
import re
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from concerns.models import Concern
from outreach.models import Section
from sandbox.demo import launch
from sandbox.demo.chats import chats, control_key
from sandbox.feishu import Message
from sandbox.feishu.bitable import SITE

# All the Markdown that cards use. Whatever else looks like markup is shown as it is.
MARKUP = re.compile(
    r"\*\*(?P<bold>.+?)\*\*"
    r"|<font color='grey'>(?P<grey>.*?)</font>"
    r"|\[(?P<label>[^\]]+)\]\((?P<url>https?://[^)\s]+)\)"
    r"|(?P<text>.[^*<\[]*)",
    re.DOTALL,
)


def draw(chat: list[Message]) -> list[dict[str, str]]:
    matters: dict[str, list[Concern]] = {}
    sections = Section.objects.filter(message__key__in=[message.uuid for message in chat])
    # A notice has no timeline.
    for section in sections.exclude(intent__concern=None).select_related("message", "intent__concern__item"):
        matters.setdefault(section.message.key, []).extend(filter(None, [section.intent.concern]))
    return [{"id": each.message_id, "html": _message(each, matters.get(each.uuid, []))} for each in chat]


def markdown(content: str) -> SafeString:
    return mark_safe("".join(map(_piece, MARKUP.finditer(content))))


def _piece(match: re.Match[str]) -> str:
    if match["url"]:
        link = '<a href="{}" target="_blank" rel="noreferrer">{}</a>'
        # The stand-in's own addresses lead nowhere.
        address = reverse("tracker") if match["url"].startswith(f"{SITE}/base/{launch.BASE}") else match["url"]
        return format_html(link, address, html.unescape(match["label"]))
    if match["bold"]:
        return format_html("<strong>{}</strong>", html.unescape(match["bold"]))
    if match["text"]:
        return escape(html.unescape(match["text"]))
    return format_html('<span class="grey">{}</span>', html.unescape(match["grey"]))


def _message(message: Message, matters: list[Concern]) -> str:
    body = message.current_content.get("body", {}).get("elements", [])
    context = {"message": message, "elements": [_element(each) for each in body], "matters": matters}
    file = chats.standin.file_of(message) if message.msg_type == "file" else None
    return render_to_string("demo/message.html", context | {"file": file})


def _element(element: dict[str, Any]) -> SafeString:
    context = {"element": element, "tag": element["tag"]}
    if element["tag"] == "markdown":
        context["markdown"] = markdown(element["content"])
    elif element["tag"] == "column_set":
        context["children"] = [_element(child) for column in element["columns"] for child in column["elements"]]
    elif element["tag"] == "form":
        context["children"] = list(map(_element, element["elements"]))
    elif element["tag"] == "button":
        context["key"] = control_key(element)
    return render_to_string("demo/element.html", context)
