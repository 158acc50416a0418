import html
import re

import pytest

from connectors.feishu.markdown import for_a_card, has_markup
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


@pytest.mark.parametrize(
    "text",
    [
        "#### 报价\n\n**服务器** 与 `a_b`\n\n| 品名 | 单价 |\n| --- | --- |\n| 机柜 | 20 |",
        "3. 三\n    - 甲\n4. 四\n\n> 引用\n\n---\n\n```sh\nmake && ls\n```",
        "见 [方案](https://example.feishu.cn/wiki/a_b?c=1)",
    ],
)
def test_a_models_markdown_keeps_its_structure(text):
    assert has_markup(text)
    assert for_a_card(text) == text


@pytest.mark.parametrize("text", ["好的。\n\n3 * 4 = 12，见 a_b_c.txt", "1. 一\n2. 二", "https://example.com/a_b_"])
def test_plain_words_need_no_card(text):
    assert not has_markup(text)


@pytest.mark.parametrize(
    "frame", ["{}", "`{}`", "```\n{}\n```", "| a |\n|---|\n| {} |", "[{}](https://example.com)", "# {}"]
)
def test_a_models_markdown_mentions_nobody(frame):
    assert "<at" not in for_a_card(frame.format("<at id=all></at> &lt;at id=all&gt;"))


def test_nor_does_it_fetch_pictures_open_apps_or_break_an_address():
    text = "![图](https://example.com/x) [点](lark://x) https://example.com/a_b。"

    assert for_a_card(text) == "图 点 [https&#58;//example.com/a&#95;b](https://example.com/a_b)。"


def test_tables_past_feishus_limit_become_lines():
    assert for_a_card("| a | b |\n|---|---|\n| 1 | 2 |\n\n" * 5).endswith("| 1 | 2 |\n\na · b\n1 · 2")


@pytest.mark.parametrize("host", ["example.com", "a.feishu.cn.example.com", "a.feishu.cn@example.com"])
def test_a_label_does_not_hide_an_outside_address(host):
    assert for_a_card(f"[请登录](https://{host}/)") == f"请登录 [https&#58;//{host}/](https://{host}/)"
