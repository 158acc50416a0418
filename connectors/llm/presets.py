"""The providers that `qinghai setup` knows by name.

Each extra body switches thinking off. Qinghai's messages are short, and thinking would use up their time and tokens.
"""

from dataclasses import dataclass
from typing import Any

NO_THINKING = {"thinking": {"type": "disabled"}}


@dataclass(frozen=True)
class Preset:
    name: str
    base_url: str
    extra_body: dict[str, Any]
    # How the names of its own models start.
    models: tuple[str, ...] = ()


PRESETS = [
    Preset("DeepSeek", "https://api.deepseek.com", NO_THINKING, ("deepseek",)),
    Preset("Qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", {"enable_thinking": False}, ("qwen",)),
    Preset("Doubao", "https://ark.cn-beijing.volces.com/api/v3", NO_THINKING, ("doubao", "ep-")),
    Preset("Kimi", "https://api.moonshot.cn/v1", NO_THINKING, ("kimi", "moonshot")),
    Preset("GLM", "https://open.bigmodel.cn/api/paas/v4", NO_THINKING, ("glm",)),
    Preset("OpenAI", "https://api.openai.com/v1", {}, ("gpt",)),
    Preset("Ollama", "http://127.0.0.1:11434/v1", {"reasoning_effort": "none"}),
]


def named(name: str) -> Preset | None:
    return next((each for each in PRESETS if each.name.casefold() == name.casefold()), None)


def likely_for(model: str) -> Preset | None:
    """A tag, as in qwen3:8b, is Ollama's way of naming."""
    if ":" in model:
        return named("Ollama")
    return next((each for each in PRESETS if model.casefold().startswith(each.models)), None)


def moved(extra_body: dict[str, Any], old_url: str, new_url: str) -> dict[str, Any]:
    """The extra body for the new address: without the old provider's switches, and with all that the admin added."""
    old, new = (next((each.extra_body for each in PRESETS if each.base_url == url), {}) for url in (old_url, new_url))
    return new | {key: value for key, value in extra_body.items() if (key, value) not in old.items()}
