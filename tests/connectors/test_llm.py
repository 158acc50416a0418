import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
import requests
import time_machine
from pydantic import BaseModel

from connectors import llm
from connectors.models import ModelCall
from sandbox import model as replies
from sandbox.model import Response, ScriptedModel, in_turn

GOOD = {"count": 3}
SECRET = "我想辞职"


class Tally(BaseModel):
    count: int


def ask(**options):
    return llm.ask("tally", "Count the things.", SECRET, Tally, **options)


def outcomes():
    return list(ModelCall.objects.order_by("pk").values_list("outcome", flat=True))


def test_it_sends_only_what_every_provider_accepts(model):
    model.script = in_turn(GOOD)

    assert ask() == Tally(count=3)

    [request] = model.requests
    assert set(request.body) == {"model", "messages"}
    assert [message["role"] for message in request.body["messages"]] == ["system", "user"]
    assert "JSON" in request.system
    assert '"count"' in request.system
    assert request.user == SECRET


def test_a_deployment_can_add_its_own_switches(model, settings):
    settings.QINGHAI_MODEL_EXTRA_BODY = {"enable_thinking": False}
    model.script = in_turn(GOOD)
    ask()
    assert model.requests[0].body["enable_thinking"] is False


def test_a_local_server_needs_no_key(model, settings):
    settings.OPENAI_API_KEY = ""
    model.script = in_turn(GOOD)
    assert ask().count == 3


def test_half_an_emoji_does_not_stop_a_request(model):
    model.script = in_turn(GOOD)
    assert llm.ask("tally", "Count.", "好了\ud83d", Tally).count == 3


def test_without_a_model_nothing_is_sent(model, settings):
    settings.QINGHAI_MODEL = ""
    assert not llm.is_configured()
    with pytest.raises(llm.ModelDown, match="QINGHAI_MODEL"):
        ask()
    assert not model.requests


def choice(**message):
    return Response(200, {"choices": [{"message": message, "finish_reason": "stop"}]})


@pytest.mark.parametrize(
    "reply",
    [
        replies.with_reasoning(GOOD, 'Perhaps {"count": 9}?'),
        'Perhaps {"count": 9}?</think>{"count": 3}',
        'Here it is:\n```json\n{"count": 3}\n```',
        choice(content='{"count": 3}', reasoning_content='{"count": 9}'),
        choice(content=[{"type": "thinking", "text": '{"count": 9}'}, {"type": "text", "text": '{"count": 3}'}]),
    ],
)
def test_reasoning_and_wrapping_are_dropped(model, reply):
    model.script = in_turn(reply)
    assert ask().count == 3
    assert outcomes() == ["ok"]


@pytest.mark.parametrize(
    "reply",
    [
        replies.empty(),
        choice(content=None),
        replies.cut_off(GOOD),
        replies.completion(GOOD, finish_reason="model_context_window_exceeded"),
        '<think>Perhaps {"count": 9}',
        'Perhaps {"count": 9}, or {"count": 3}',
        '{"count": 3',
        SECRET,
        {"count": SECRET},
    ],
)
def test_bad_output_is_asked_for_once_more_and_then_fails(model, reply):
    model.script = in_turn(reply)
    with pytest.raises(llm.BadAnswer) as failure:
        ask()
    assert SECRET not in str(failure.value)
    assert outcomes() == ["refused", "refused"]


def test_a_refusal_is_explained_to_the_model(model):
    def check(tally):
        if tally.count > 5:
            raise ValueError("Too many.")

    model.script = in_turn({"count": 9}, GOOD)
    reasons = []

    assert ask(check=check, on_refusal=reasons.append).count == 3

    first, second = model.requests
    assert "Too many." in second.system
    assert second.user == first.user
    assert reasons == ["Too many."]
    assert outcomes() == ["refused", "ok"]


@pytest.mark.parametrize("reason", ["end", "end_turn", "STOP", "eos", "stop_sequence", "", None])
def test_any_word_for_a_normal_end_is_accepted(model, reason):
    model.script = in_turn(replies.completion(GOOD, finish_reason=reason))
    assert ask().count == 3


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (Response(401, {"error": {"message": "Incorrect API key: scripted-key"}}), "OPENAI_API_KEY", 1),
        (replies.rejected(f"Cannot read {SECRET}"), "400", 1),
        (replies.server_error(402), "credit", 1),
        (replies.server_error(503), "503", 3),
        (replies.error_with_200(), "200", 3),
        (Response(200, "<html>Sign in</html>"), "200", 3),
        (Response(200, {"choices": []}), "200", 3),
        (replies.completion(GOOD, finish_reason="network_error"), "part-way", 3),
    ],
)
def test_an_outage_names_its_cause_and_only_a_passing_one_is_tried_again(model, reply, cause, tries):
    model.script = in_turn(reply)
    with pytest.raises(llm.ModelDown, match=cause) as failure:
        ask()
    kept = f"{failure.value} {list(ModelCall.objects.values())}"
    assert SECRET not in kept
    assert "scripted-key" not in kept
    assert outcomes() == ["down"] * tries


@pytest.mark.parametrize(("hiccup", "pause"), [(replies.server_error(502), 0), (replies.rate_limited(2), 2)])
def test_one_hiccup_loses_nothing(model, monkeypatch, hiccup, pause):
    pauses = []
    monkeypatch.setattr("connectors.llm.calls.time", SimpleNamespace(monotonic=lambda: 0, sleep=pauses.append))
    model.script = in_turn(hiccup, GOOD)

    assert (ask().count, pauses, llm.failures()) == (3, [pause], [])


def test_nobody_calls_during_a_long_wait_that_the_server_asked_for(model):
    model.script = in_turn(replies.rate_limited(30), GOOD)
    with time_machine.travel(datetime(2026, 3, 18, 2, tzinfo=UTC), tick=False) as clock:
        for left in (30, 15):
            with pytest.raises(llm.ModelDown) as failure:
                ask()
            assert (failure.value.retry_after, len(model.requests)) == (left, 1)
            clock.shift(15)
        assert ask().count == 3


@pytest.mark.parametrize("fault", [replies.server_error(), replies.rate_limited(30), replies.server_error(402)])
def test_the_fallback_answers_when_the_model_does_not(model, settings, fault):
    settings.QINGHAI_FALLBACK_MODEL = "spare"
    model.script = lambda request: GOOD if request.body["model"] == "spare" else fault

    assert ask().count == 3
    assert [call.model for call in llm.failures()] == ["scripted"]


@pytest.mark.slow
def test_a_fallback_on_another_server_gets_time_and_not_the_first_ones_key(model, settings):
    model.script = in_turn(replies.hang())
    with ScriptedModel(in_turn(GOOD)) as spare:
        settings.QINGHAI_FALLBACK_MODEL, settings.QINGHAI_FALLBACK_BASE_URL = "spare", spare.base_url
        assert ask(seconds=4).count == 3
    assert "scripted-key" not in str(spare.requests[0].headers)


def test_the_health_page_has_the_providers_words_until_it_answers_again(model, admin_client):
    words = "parameter.enable_thinking must be set to false for non-streaming calls"
    model.script = in_turn(replies.rejected(words), GOOD)
    with pytest.raises(llm.Rejected):
        ask()
    assert words in admin_client.get("/health/").text

    ask()
    assert words not in admin_client.get("/health/").text


@pytest.mark.parametrize(("length", "counted"), [(9000, 2050), (4500, 4096)])
def test_a_prompt_that_the_server_cut_in_silence_is_an_outage(model, length, counted):
    model.script = in_turn(replies.completion(GOOD, usage=(counted, 8)))
    with pytest.raises(llm.ModelDown, match="OLLAMA_CONTEXT_LENGTH"):
        llm.ask("tally", "Count.", "字" * length, Tally)
    assert llm.ask("tally", "Count.", "字" * 3500, Tally).count == 3


@pytest.mark.parametrize("takes_it", [True, False])
def test_an_answer_of_the_wrong_form_is_asked_for_again_under_the_schema(model, takes_it):
    refusal = [] if takes_it else [replies.rejected("This response_format type is unavailable now")]
    model.script = in_turn("three", *refusal, GOOD)

    assert ask().count == 3
    assert ["response_format" in each.body for each in model.requests] == [False, True] + [False] * len(refusal)


def test_a_server_that_enforces_a_schema_need_not_be_shown_it(model, settings):
    settings.QINGHAI_MODEL_JSON_SCHEMA = "on"
    model.script = in_turn(GOOD)
    ask()

    assert model.requests[0].body["response_format"]["json_schema"]["schema"] == Tally.model_json_schema()
    assert "properties" not in model.requests[0].system


def converse(*earlier):
    return llm.converse("agent", "Help.", [{"role": "user", "content": SECRET}, *earlier], [])


@pytest.mark.parametrize(
    "content",
    [
        '<tool_call>{"name": "load_skill", "arguments": {"name": "x"}}</tool_call>',
        "好的。<function=run_shortcut><parameter=shortcut>my_work</parameter></function>",
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>run_shortcut",
        '<｜DSML｜function_calls><｜DSML｜invoke name="load_skill">',
        "<|tool_calls_section_begin|>functions.load_skill:0",
        '<minimax:tool_call><invoke name="load_skill">',
        '```json\n{"name": "load_skill", "arguments": {"name": "x"}}\n```',
        "The user is asking about their work. I should look it up.",
    ],
)
def test_a_turn_that_is_not_for_the_reader_is_asked_for_again(model, content):
    model.script = in_turn(content, "没有待办")
    assert converse()["content"] == "没有待办"


@pytest.mark.parametrize(
    ("before", "answer"),
    [
        ('Okay, the user asks "我有什么待办".\nNothing is open, so I say that.\n\n', "你没有待办。\n\nEnjoy!"),
        ("The user wants their list.\n\nI should answer briefly.\n\n", "Nothing is open."),
        ("好的，用户想知道待办。\n\n", "你没有待办。"),
        ("<seed:think>hm</seed:think>", "你没有待办。"),
        ("", "The user table has 3 rows.\n\n用户表有 3 行。"),
        ("", "用户反馈有三条。\n\n都已处理。"),
    ],
)
def test_reasoning_before_the_answer_is_left_out(model, before, answer):
    model.script = in_turn(before + answer)
    assert converse()["content"] == answer


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning", "reasoning_details"])
def test_a_turn_is_replayed_with_its_reasoning_and_with_arguments_that_are_json(model, field):
    model.script = in_turn(replies.calls(("a", "{not json"), ("b", "[1]"), ("c", '{"x":1}'), **{field: "hm"}), "好")
    converse(converse())

    replayed = model.requests[1].body["messages"][-1]
    assert [call["function"]["arguments"] for call in replayed["tool_calls"]] == ["{}", "{}", '{"x":1}']
    assert replayed.keys() == {"role", "content", "tool_calls", field}


def test_a_server_that_is_gone_is_an_outage(model, settings):
    with ScriptedModel() as gone:
        settings.OPENAI_BASE_URL = gone.base_url
    with pytest.raises(llm.ModelDown, match="connection"):
        ask()


@time_machine.travel(datetime(2026, 3, 18, 2, tzinfo=UTC), tick=False)
@pytest.mark.parametrize(
    ("header", "seconds"), [(7, 7), ("Wed, 18 Mar 2026 02:01:00 GMT", 60), (999_999, 3600), ("soon", None)]
)
def test_a_rate_limit_says_how_long_to_wait(model, header, seconds):
    model.script = in_turn(replies.rate_limited(header))
    with pytest.raises(llm.ModelDown, match="429") as failure:
        ask()
    assert failure.value.retry_after == seconds


@pytest.mark.parametrize(
    "reply",
    [
        replies.moderated(),
        Response(400, {"error": {"code": "data_inspection_failed"}}),
        Response(400, {"error": {"code": "1301"}}),
        Response(400, {"error": {"message": "The request was considered high risk"}}),
        Response(200, {"error": {"code": 1301}}),
        replies.completion("", finish_reason="sensitive"),
        replies.completion(GOOD, finish_reason="content_filter"),
    ],
)
def test_a_moderated_request_is_not_sent_again(model, reply):
    model.script = in_turn(reply)
    with pytest.raises(llm.Moderated):
        ask()
    assert outcomes() == ["moderated"]


@time_machine.travel(datetime(2026, 3, 18, 2, tzinfo=UTC), tick=False)
@pytest.mark.parametrize("fault", [replies.hang(), replies.drip()])
def test_the_deadline_closes_a_stalled_connection_even_with_the_clock_frozen(model, fault):
    model.script = in_turn(GOOD, fault)
    ask()  # The SDK's first request is slow.
    with pytest.raises(llm.ModelDown, match="in time"):
        ask(seconds=1)
    assert model.requests[1].hung_up.wait(30)


def test_the_deadline_covers_both_attempts(model, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100.0 * len(model.requests))
    monkeypatch.setattr("connectors.llm.calls.time", clock)
    model.script = in_turn("junk", GOOD)
    with pytest.raises(llm.ModelDown, match="in time"):
        ask(seconds=60)


def test_a_call_is_recorded_without_its_text(model):
    model.script = in_turn(replies.completion(GOOD, usage=(120, 8)), GOOD)
    ask()
    ask()

    counted, estimated = ModelCall.objects.order_by("pk")
    assert (counted.purpose, counted.model) == ("tally", "scripted")
    assert (counted.tokens_in, counted.tokens_out, counted.estimated) == (120, 8, False)
    assert estimated.estimated
    assert estimated.tokens_in > estimated.tokens_out > 0
    assert SECRET not in str(list(ModelCall.objects.values()))


def test_the_budget_lasts_until_midnight_in_shanghai(model, settings):
    settings.QINGHAI_MODEL_DAILY_TOKENS = 100
    model.script = in_turn(replies.completion(GOOD, usage=(90, 10)))
    with time_machine.travel(datetime(2026, 3, 18, 15, 59, tzinfo=UTC), tick=False) as clock:
        ask()
        with pytest.raises(llm.OverBudget):
            ask()
        assert (llm.tokens_today(), len(model.requests)) == (100, 1)

        clock.shift(60)
        assert llm.tokens_today() == 0
        assert ask().count == 3


def test_stopping_the_scripted_model_releases_a_hung_request():
    arrived = threading.Event()
    with ThreadPoolExecutor() as pool:
        with ScriptedModel(lambda _request: arrived.set() or replies.hang()) as server:
            url = f"{server.base_url}/chat/completions"
            waiting = pool.submit(requests.post, url, json.dumps({"messages": []}), timeout=30)
            assert arrived.wait(30)
        with pytest.raises(requests.ConnectionError):
            waiting.result()


def streamed(**options):
    shown = []
    turn = llm.converse("agent", "Help.", [{"role": "user", "content": SECRET}], [], show=shown.append, **options)
    return turn, shown


def test_a_streamed_answer_is_shown_by_whole_sentences_and_without_its_reasoning(model):
    model.script = in_turn(
        replies.server_error(), replies.with_reasoning("第一句话写在这里。第二句话写在这里。完", "Hm. So.\n")
    )

    turn, shown = streamed()

    assert turn["content"] == "第一句话写在这里。第二句话写在这里。完"
    assert shown == ["第一句话写在这里。", "第一句话写在这里。第二句话写在这里。"]


def test_a_streamed_call_is_put_together(model):
    model.script = in_turn(replies.calls(("a", {"query": "迁移窗口是几个小时"}), ("b", {}), reasoning_content="hm"))

    turn, shown = streamed()

    assert [json.loads(call["function"]["arguments"]) for call in turn["tool_calls"]] == [
        {"query": "迁移窗口是几个小时"},
        {},
    ]
    assert (turn["reasoning_content"], shown) == ("hm", [])


@pytest.mark.parametrize(
    "body", ['data: {"choices": [{"delta": {"content": "半句"}}]}\n\n', "data: {\n\n", "data: 7\n\n"]
)
def test_a_stream_that_breaks_off_is_an_outage(model, body):
    model.script = in_turn(Response(200, body, {"Content-Type": "text/event-stream"}))
    with pytest.raises(llm.ModelDown):
        streamed()


def test_the_deadline_closes_a_dripping_stream(model, settings):
    model.script = in_turn("好", replies.drip())
    streamed()
    settings.QINGHAI_MODEL_SECONDS = 1
    with pytest.raises(llm.ModelDown, match="in time"):
        streamed()
    assert model.requests[1].hung_up.wait(30)
