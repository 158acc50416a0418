"""A model's Markdown, written out again with only what is safe on a card: no tags, mentions or pictures."""

import re
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from connectors.feishu.markup import escaped, inert_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak", "hardbreak", "code_block"}
MARKS = {"strong": "**", "em": "*", "s": "~~"}
ADDRESS = re.compile(r"(https?://[A-Za-z0-9._~:/?#@!$&+,;=%-]*[A-Za-z0-9_/=#-])")
WEB = ("http://", "https://")
# Feishu refuses a card with more.
MOST_TABLES = 4
LONGEST_SUMMARY = 60
FEISHU = re.compile(r"https://[\w.-]+\.(?:feishu\.cn|larksuite\.com)/")


def has_markup(text: str) -> bool:
    """Whether it would read badly as plain text. A simple list reads well either way."""
    kinds = {each.type for token in _parser().parse(text) for each in (token, *(token.children or ()))}
    return any("list" not in kind for kind in kinds - PLAIN)


def for_a_card(text: str) -> str:
    from markdown_it.tree import SyntaxTreeNode

    root = SyntaxTreeNode(_parser().parse(text))
    return _blocks(root, [node for node in root.walk() if node.type == "table"][:MOST_TABLES])


def first_words(text: str) -> str:
    """Its first line, without markup."""
    first = next((token.children for token in _parser().parse(text) if token.children), [])
    return inert_text("".join(each.content for each in first if each.type in ("text", "code_inline")))[:LONGEST_SUMMARY]


def literal(text: str) -> str:
    """Markdown that reads as this text does."""
    return re.sub(r"[\\`*_~\[\]<>#|&]", r"\\\g<0>", text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _blocks(parent: "SyntaxTreeNode", tables: list["SyntaxTreeNode"]) -> str:
    between = "\n" if parent.type == "list_item" else "\n\n"
    return between.join(_block(node, tables) for node in parent.children)


def _block(node: "SyntaxTreeNode", tables: list["SyntaxTreeNode"]) -> str:
    match node.type:
        case "heading":
            # The larger sizes shout in a chat.
            return f"#### {_inline(node)}"
        case "bullet_list" | "ordered_list":
            marks = [f"{each.info}." if each.info else "-" for each in node.children]
            items = (_blocks(each, tables).replace("\n", "\n    ") for each in node.children)
            return "\n".join(f"{mark} {item}" for mark, item in zip(marks, items, strict=True))
        case "blockquote":
            return "> " + _blocks(node, tables).replace("\n", "\n> ")
        case "fence" | "code_block":
            return f"```{re.sub(r'[^A-Za-z0-9]', '', node.info)}\n{_code(node.content).rstrip()}\n```"
        case "table":
            rows = [[_inline(cell) for cell in row.children] for part in node.children for row in part.children]
            if node not in tables:
                return "\n".join(" · ".join(row) for row in rows)
            return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))
        case "hr":
            return "---"
    return _inline(node)


def _inline(node: "SyntaxTreeNode", is_label: bool = False) -> str:
    inside = "".join(_inline(child, is_label or node.type == "link") for child in node.children)
    match node.type:
        case "text" if not is_label:
            parts = enumerate(ADDRESS.split(node.content))
            return "".join(_link(escaped(part), part) if place % 2 else _words(part) for place, part in parts)
        case "text":
            return _words(node.content)
        case "code_inline":
            return escaped(node.content) if re.search("[`<|]", node.content) else f"`{node.content}`"
        case "softbreak" | "hardbreak":
            return "\n"
        case "link" if str(node.attrs["href"]).startswith(WEB):
            return _labelled(inside, str(node.attrs["href"]))
    return f"{MARKS.get(node.type, '')}{inside}{MARKS.get(node.type, '')}"


def _words(text: str) -> str:
    """A space at their start follows other words, and indents nothing."""
    return " " * text.startswith(" ") + escaped(text.lstrip(" "))


def _labelled(label: str, address: str) -> str:
    """A label could hide where its link leads, so an address outside Feishu is shown beside it."""
    if FEISHU.match(address) or label == escaped(address):
        return _link(label, address)
    return f"{label} {_link(escaped(address), address)}"


def _link(label: str, address: str) -> str:
    return f"[{label}]({quote(address, safe=':/?#@!$&+,;=%')})"


def _code(text: str) -> str:
    """Nothing can be escaped in a block of code, so what could end it or mention someone is spelled differently."""
    return re.sub(r"<(?=\s*(?:at|person)\b)", "＜", text.replace("```", "'''"), flags=re.IGNORECASE)
