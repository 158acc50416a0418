import json
import os
import re
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from outreach.language.evaluation.cases import HOURS, draft_cases, promise_cases, reply_cases
from outreach.language.prompts import as_lines
from people.deadlines import resolve_deadline
from sandbox import model as replies

COMMAND = "sandbox.management.commands.eval"
REPLIES, DRAFTS, PROMISES = reply_cases(), draft_cases(), promise_cases()


def labelled_findings(text):
    case = next(case for case in PROMISES if case.text == text)
    made = [{"kind": "promise", "what": label.what, "when": label.when} for label in case.promises]
    kept = [{"kind": "kept", "what": title} for title in case.kept]
    return {"findings": [{"remark": 0, **finding} for finding in made + kept]}


def by_the_labels(request):
    if request.user.startswith("{"):
        return labelled_findings(json.loads(request.user)["remarks"][0]["text"])
    if not (reply := request.user.partition("Their reply: ")[2]):
        case = next(case for case in DRAFTS if as_lines(case.brief) == request.user)
        flags = {"moves_people_or_budget": case.needs_approval, "sensitive_kind": case.sensitive_kind}
        return {"text": case.brief.purpose, **flags}
    shown = [
        (title, bool(quoted)) for quoted, title in re.findall(r"^Matter \d+( \(quoted\))?: (.*)", request.user, re.M)
    ]
    case = next(
        case
        for case in REPLIES
        if " ".join(case.text.split()) == reply and [(each.title, each.quoted) for each in case.questions] == shown
    )
    return case.model_dump(mode="json", include={"answers", "sensitive", "sensitive_kind", "asks_back"})


def run_eval(*arguments):
    printed = StringIO()
    call_command("eval", *arguments, stdout=printed)
    return [" ".join(line.split()) for line in printed.getvalue().splitlines()]


def test_every_labelled_deadline_resolves_to_its_label():
    labels = [(case, label) for case in REPLIES for label in case.answers if label.when or label.due]
    labels += [(case, label) for case in PROMISES for label in case.promises]
    assert len(labels) > 70
    for case, label in labels:
        assert resolve_deadline(label.when, case.said_at, HOURS) == label.due, case.text


def test_a_model_that_agrees_with_every_label_gets_full_marks(model):
    model.script = by_the_labels

    lines = run_eval("-v", "2")

    assert len(REPLIES) >= 150
    assert f"all replies {len(REPLIES)}/{len(REPLIES)} (100%) 0" in lines
    assert f"title_level {len(DRAFTS)}/{len(DRAFTS)} (100%) 0" in lines
    assert f"Drafts refused at the first attempt: 0/{len(DRAFTS)} (0%)" in lines
    # What the rules drop, no model can find.
    assert lines[lines.index("With the model Precision Recall") + 1] == "promises 29/29 (100%) 29/32 (91%)"


def test_the_rules_are_scored_with_no_model():
    lines = run_eval("--rules")

    assert len(PROMISES) >= 70
    assert {"promises 16/16 (100%) 16/32 (50%)", "promises kept 4/4 (100%) 4/6 (67%)"} <= set(lines)


def test_an_invented_promise_costs_precision_and_an_outage_is_left_out(model, monkeypatch):
    invented = {"findings": [{"remark": 0, "kind": "promise", "what": "报价", "when": "明天"}]}
    scripted = {
        "我周五前把方案发出来": None,
        "小赵明天给你报价": invented,
        "对账差异我本周内排查清楚": "junk",
        "明天上午给你竞品分析": replies.server_error(),
    }
    model.script = lambda request: scripted[json.loads(request.user)["remarks"][0]["text"]]
    monkeypatch.setattr(f"{COMMAND}.promise_cases", lambda: [case for case in PROMISES if case.text in scripted])
    monkeypatch.setattr(f"{COMMAND}.reply_cases", list)
    monkeypatch.setattr(f"{COMMAND}.draft_cases", list)

    lines = run_eval("-v", "2")

    assert {
        "promises 1/2 (50%) 1/2 (50%)",
        "Remarks not scored because of outages: 1",
        "someone_else: 小赵明天给你报价",
    } <= set(lines)


def test_wrong_answers_refusals_and_outages_are_counted_apart(model, monkeypatch):
    def later(when):
        return {"answers": [{"question": 0, "meaning": "later", "when": when}]}

    scripted = {
        "搞定👌": replies.server_error(),
        "已交付，验收也过了": "junk",
        "还差一点，周五前肯定好": later("周五"),
        "原来说周四，现在看要下周二": later("周四"),
        "在等李四的接口": {"answers": [{"question": 0, "meaning": "blocked"}]},
        "为什么找我？": {"answers": []},
        "薪酬系统的迁移做完了": {"answers": [{"question": 0, "meaning": "done"}], "sensitive_kind": "pay"},
    }
    good = {"text": DRAFTS[0].brief.purpose}
    drafts = replies.in_turn(good, "junk", good, "junk", "junk", replies.server_error())
    model.script = lambda request: scripted.get(request.user.rpartition("Their reply: ")[2]) or drafts(request)
    monkeypatch.setattr(f"{COMMAND}.promise_cases", list)
    monkeypatch.setattr(f"{COMMAND}.reply_cases", lambda: [case for case in REPLIES if case.text in scripted])
    monkeypatch.setattr(f"{COMMAND}.draft_cases", lambda: DRAFTS[:1] * 4)

    lines = run_eval("-v", "2")

    assert {
        "done 0/1 (0%) 1",
        "deadline 1/2 (50%) 0",
        "blocked 0/1 (0%) 0",
        "question_back 0/1 (0%) 0",
        "near_miss 0/1 (0%) 0",
        "all replies 1/6 (17%) 1",
        "title_level 2/2 (100%) 1",
        "Drafts refused at the first attempt: 2/3 (67%)",
        "Drafts refused finally: 1/3 (33%)",
        "Not scored: The model server answered 500.",
        "deadline: 原来说周四，现在看要下周二",
    } <= set(lines)


def test_it_needs_a_model():
    with pytest.raises(CommandError, match="QINGHAI_MODEL"):
        run_eval()


def test_on_an_empty_data_folder_it_runs_and_gives_up_on_a_dead_model(model, tmp_path):
    model.script = replies.in_turn(replies.server_error(401))
    own = {"QINGHAI_HOME": str(tmp_path), "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "qinghai.settings"}
    environment = os.environ | own | {"OPENAI_BASE_URL": model.base_url, "QINGHAI_MODEL": "scripted"}

    command = [sys.executable, "-c", "from qinghai.cli import main; main()", "eval"]
    finished = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)

    assert finished.returncode == 1
    assert "5 outages in a row" in finished.stderr
    assert "OPENAI_API_KEY" in finished.stderr
    assert len(model.requests) == 5
