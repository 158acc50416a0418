"""The words of a message, written by the model and let through by the guard."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from django.conf import settings
from pydantic import BaseModel

from connectors.llm import Moderated, ask
from outreach.language import grounds
from outreach.language.brief import Brief, Names, no_names
from outreach.language.guard import check_draft
from outreach.language.prompts import SensitiveKind, as_lines, for_writing

__all__ = ["Brief", "Draft", "write"]


@dataclass(frozen=True)
class Draft:
    """`needs_approval` and `sensitive_kind` are the model's reading of the title, and may only raise a level."""

    text: str
    needs_approval: bool = False
    sensitive_kind: str = ""


class Wording(BaseModel):
    text: str
    # Asked whether a matter needs approval, a small model says that every one does.
    moves_people_or_budget: bool = False
    sensitive_kind: SensitiveKind = ""


def write(
    brief: Brief,
    *,
    private: Sequence[str],
    seconds: float | None = None,
    on_refusal: Callable[[str], None] | None = None,
    names: Names = no_names,
) -> Draft:
    """`private` is what the message must not repeat. The model never sees it."""
    deadline = time.monotonic() + (settings.QINGHAI_MODEL_SECONDS if seconds is None else seconds)

    def draft(shown: Brief) -> Draft:
        wording = ask(
            f"write_{brief.kind}",
            for_writing(shown),
            as_lines(shown),
            Wording,
            check=lambda wording: check_draft(wording.text.strip(), brief, private, names),
            seconds=deadline - time.monotonic(),
            on_refusal=on_refusal,
        )
        matter = " ".join([shown.title, *shown.background])
        kind = wording.sensitive_kind if grounds.may_be_sensitive(matter) else ""
        return Draft(
            wording.text.strip(), wording.moves_people_or_budget and grounds.may_need_approval(matter), kind or ""
        )

    try:
        return draft(brief)
    except Moderated:
        if not brief.title:
            raise
        return draft(_untitled(brief))


def _untitled(brief: Brief) -> Brief:
    """The title is free text from outside, so it is the likeliest thing for moderation to object to."""

    def without(sentence: str) -> str:
        return sentence.replace(brief.title, "this matter" if brief.in_english else "这件事")

    return replace(
        brief,
        title="",
        purpose=without(brief.purpose),
        facts=[without(fact) for fact in brief.facts],
        history=[without(step) for step in brief.history],
        background=(),
        news=(),
    )
