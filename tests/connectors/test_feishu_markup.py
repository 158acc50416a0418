import html
import re

import pytest

from connectors.feishu.markup import inert_markdown, inert_text


@pytest.mark.parametrize("inert", [inert_text, inert_markdown])
@pytest.mark.parametrize(
    "text",
    ["李雷，你好：登录页改版（二期）进展如何？", "3月4日 10:00 前，2026-03-04。", "Is v1.2 done? It's 80%, thanks!"],
)
def test_ordinary_text_is_untouched(inert, text):
    assert inert(text) == text


@pytest.mark.parametrize("inert", [inert_text, inert_markdown])
@pytest.mark.parametrize(
    ("text", "live"),
    [
        ('<at user_id="all"></at> <at id=all></at>', "<"),
        ("[工资单](lark:x)", "]("),
        ("**急**", "**"),
        ("见 https://pay.example/login", "://"),
        ("见 www.example.com", "example.com"),
        ("见 192.0.2.1/login", "192.0.2.1"),
    ],
)
def test_mentions_links_and_styles_are_broken_up(inert, text, live):
    assert live not in inert(text)


@pytest.mark.parametrize(
    "text",
    ["*a* _b_ ~~c~~ `d` \\", "# 标题\n> 引用\n- 一\n+ 二\n1. 三\n---\n===\n    缩进", ":DONE: a|b", "&#60;at&gt;"],
)
def test_markdown_reads_the_same_but_holds_no_markup(text):
    inert = inert_markdown(text)

    assert html.unescape(inert) == text
    assert not re.search(r"[*_~`\\#>:|&]|^[-+= ]|^\d+\.", re.sub(r"&#\d+;", "x", inert), re.MULTILINE)
