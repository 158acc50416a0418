"""How close a request is to each skill in meaning, for those that share no word with it. The model is optional."""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from skills.catalog.skill import Skill

if TYPE_CHECKING:
    from skills.catalog.encoder import Encoder, Vectors

log = logging.getLogger(__name__)

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = PIECES, WEIGHTS = "sentencepiece.bpe.model", "model.safetensors"
PATIENCE_SECONDS = 3
# A text is taken to have this many more pieces that match nothing, so that 收到 is not close to much.
PADDING = 10
# These ask for nothing in particular. A skill that is close to them would be close to any request, which is taken off.
NEUTRAL = (
    "你好,在吗",
    "谢谢,辛苦了",
    "帮我看一下这个怎么弄",
    "我想问下这事该找谁",
    "麻烦尽快处理一下,挺急的",
    "昨天那个还没好,今天能行吗",
    "下周三之前我们这边要用",
    "公司有没有这个,在哪儿啊",
    "他说不行,那咋办",
    "客户那边又来问了",
    "上个月一共是三千五",
    "好的,知道了,明天再说",
    "hi, can you help me with this",
    "thanks, that's all i need for today",
)

# One thread, so that the model is loaded once, and new skills go on being read after a request has stopped waiting.
_reader = ThreadPoolExecutor(1, "meaning")


def is_installed() -> bool:
    return all((settings.QINGHAI_SEARCH_MODEL / name).is_file() for name in FILES)


def closeness(text: str, skills: list[Skill]) -> list[float]:
    """All zero where the model is missing, broken or busy."""
    if is_installed():
        answer = _reader.submit(measure, text, skills)
        try:
            return answer.result(PATIENCE_SECONDS)
        except TimeoutError:
            answer.cancel()
            log.info("The search model is still reading the skills, so this search is by words alone")
        except Exception:
            log.exception("The search model in %s failed. Run qinghai fetch_model", settings.QINGHAI_SEARCH_MODEL)
    return [0.0] * len(skills)


def measure(text: str, skills: list[Skill]) -> list[float]:
    """About 0 for a skill that is unrelated, and 0.05 to 0.2 for one that suits. Takes as long as it needs."""
    encoder = _encoder(settings.QINGHAI_SEARCH_MODEL)
    asked = encoder.encode(text)
    headers = [_read(encoder, _header(skill)) for skill in skills]
    return [_match(asked, header) - usual for header, usual in headers]


def _header(skill: Skill) -> str:
    return f"{skill.description} {'，'.join(skill.hints.strong_markers + skill.hints.weak_markers)}"


def _match(asked: "Vectors", header: "Vectors") -> float:
    """Each piece meets the header's nearest. That finds more than one vector for a whole text, which blurs details."""
    nearest = (asked @ header.T).max(axis=1, initial=0)
    return float(nearest @ nearest) / (len(asked) + PADDING)


@lru_cache(maxsize=4096)
def _read(encoder: "Encoder", header: str) -> tuple["Vectors", float]:
    vectors = encoder.encode(header)
    return vectors, sum(_match(asked, vectors) for asked in _neutral(encoder)) / len(NEUTRAL)


@lru_cache(maxsize=1)
def _neutral(encoder: "Encoder") -> list["Vectors"]:
    return [encoder.encode(text) for text in NEUTRAL]


@lru_cache(maxsize=1)
def _encoder(folder: Path) -> "Encoder":
    # Late, so that a process which never searches does not carry NumPy.
    from skills.catalog.encoder import Encoder

    return Encoder(folder / PIECES, folder / WEIGHTS)
