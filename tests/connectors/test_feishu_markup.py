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
    ],
)
def test_mentions_links_and_styles_are_broken_up(inert, text, live):
    assert live not in inert(text)


@pytest.mark.parametrize(
    "address", ["https://example.feishu.cn/docx/Abc123", "report.xlsx", "192.0.2.1", "li@example.com"]
)
def test_an_address_stays_whole_in_a_text_and_is_no_link_on_a_card(address):
    assert inert_text(f"见 {address}，3 < 4") == f"见 {address}，3 < 4"
    assert address not in html.unescape(inert_markdown(address))


def test_a_label_cannot_hide_where_its_link_leads():
    assert inert_text("[工资单](https://evil.example/a_(b))。") == "工资单 https://evil.example/a_(b) 。"


@pytest.mark.parametrize(
    "text",
    ["*a* _b_ ~~c~~ `d` \\", "# 标题\n> 引用\n- 一\n+ 二\n1. 三\n---\n===\n    缩进", ":DONE: a|b", "&#60;at&gt;"],
)
def test_markdown_reads_the_same_but_holds_no_markup(text):
    inert = inert_markdown(text)

    assert html.unescape(inert) == text
    assert not re.search(r"[*_~`\\#>:|&]|^[-+= ]|^\d+\.", re.sub(r"&#\d+;", "x", inert), re.MULTILINE)
