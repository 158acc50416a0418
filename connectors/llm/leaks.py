"""What models put into `content` that is not for the reader: their reasoning, and tool calls that were not parsed."""

import re

THOUGHT = r"(?:\w+:)?(?:think(?:ing)?|thought|reasoning)"
THOUGHT_ENDS = re.compile(rf"</{THOUGHT}>|◁/think▷|\[/THINK\]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
THOUGHT_BEGINS = re.compile(rf"<{THOUGHT}>|◁think▷|\[THINK\]|<\|channel\|>analysis", re.IGNORECASE)
WRAPPING = re.compile(r"</?(?:answer|final)>|<\|(?:begin_of_box|end_of_box|im_end|eot_id|return|end)\|>")
TOOL_MARKUP = re.compile(
    r"</?(?:\w+:)?(?:tool_calls?|tool_use|tool_code|function_calls?|invoke|arg_key)\b|<function[= ]"
    r"|<[|｜][^<>]{0,30}(?:tool|DSML|FunctionCall|python_tag)|\[TOOL_(?:CALLS?|REQUEST)\]|```tool_|\bto=functions\."
    r"""|["']name["']\s*:\s*["'][\w.]+["']\s*,\s*["'](?:arguments|parameters)["']\s*:""",
    re.IGNORECASE,
)
# Only reasoning speaks of the reader in the third person, or plans the answer.
SELF_TALK = re.compile(
    r"\W*(?:(?:okay|ok|alright|hmm|so|well|first|now|wait|好的|好|嗯|首先|那么)\W+)*"
    r"(?:the user(?:'s (?:message|request|question)| (?:is (?:ask|say|request|greet|try)|ask|want|sa[iy]|wr[io]te|sent"
    r"|request|just|has (?:ask|sent|request)))|(?:thinking(?: process)?|reasoning|thoughts?)\W*[:：]"
    r"|let me think|let's (?:think|see)\b|(?:I|we) (?:should|need to|must|will|'ll) (?:now |just )?"
    r"(?:respond|reply|answer|call|tell (?:them|the user))|the (?:tool|shortcut) (?:returned|result)"
    r"|用户(?:现在|刚才)?(?:在问|问的是|问我|想让我|让我|想知道|要求我|希望我)|思考过程[:：]|我(?:需要|应该)(?:调用|回复用户))",
    re.IGNORECASE,
)
CHINESE = re.compile(r"[\u4e00-\u9fff]")


def after_reasoning(content: str) -> str:
    """Less what is marked as reasoning. Raises ValueError if that never ends."""
    text = THOUGHT_ENDS.split(content)[-1]
    if THOUGHT_BEGINS.search(text):
        raise ValueError("The answer stopped inside its reasoning.")
    return text


def for_the_reader(content: str) -> str:
    """Raises ValueError if nothing is left that a person may be shown."""
    text = WRAPPING.sub("", after_reasoning(content)).strip()
    if not text:
        raise ValueError("The answer was empty.")
    if TOOL_MARKUP.search(text):
        raise ValueError("A tool call was written as text. Make it as a real tool call, or answer in words.")
    if not (text := _after_self_talk(text)):
        raise ValueError("The answer was only reasoning. Write just what the person should read.")
    return text


def _after_self_talk(text: str) -> str:
    """Unmarked reasoning is often in another language than the answer, and then runs on until that begins."""
    if not SELF_TALK.match(text):
        return text
    lines = text.splitlines()
    if not _is_chinese(lines[0]) and any(map(_is_chinese, lines)):
        first = next(place for place, line in enumerate(lines) if _is_chinese(line))
        return _after_self_talk("\n".join(lines[first:]).strip())
    return _after_self_talk(text.partition("\n\n")[2].strip())


def _is_chinese(line: str) -> bool:
    """English reasoning quotes the person's words, but does not start with them."""
    return bool(CHINESE.match(re.sub(r"^[\W\d_]+", "", line))) or len(CHINESE.findall(line)) > len(line) / 2
