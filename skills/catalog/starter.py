"""A working skill to start from, written in its author's language."""

import json
from pathlib import Path

from django.utils.translation import gettext as _

HEADER = """\
---
name: {name}
description: {description}
permissions: [user]
routing_hints:
  strong_markers: [{strong}]
  weak_markers: [{weak}]
---

{body}

| {columns} |
|---|---|---|---|---|
| `amount` | number | {yes} | | {amount} |
| `rate` | number | {no} | 13 | {rate} |
"""

CODE = """\
from skills.kit import SkillError


def run(amount: float, rate: float = 13) -> str:
    if not 0 <= rate <= 100:
        raise SkillError({refusal})
    net = round(amount / (1 + rate / 100), 2)
    tax = amount - net
    return f{answer}
"""


def write_starter(name: str, folder: Path) -> None:
    """Raises FileExistsError rather than write over anything."""
    header = HEADER.format(
        name=name,
        description=_("Splits a price that includes tax into the net amount and the tax."),
        strong=_("split the tax, net of tax"),
        weak=_("tax rate, including tax"),
        body=_("Use this when someone gives a price with tax and wants the two parts. Ask if the amount is missing."),
        columns=_("Parameter | Type | Required | Default | Description"),
        yes=_("required"),
        no=_("optional"),
        amount=_("The price, including tax"),
        rate=_("The tax rate, in percent"),
    )
    code = CODE.format(
        refusal=json.dumps(_("The tax rate must be between 0 and 100."), ensure_ascii=False),
        answer=json.dumps(_("Net {net:,.2f}, tax {tax:,.2f}"), ensure_ascii=False),
    )
    folder.mkdir(parents=True)
    (folder / "skill.md").write_text(header, encoding="utf-8")
    (folder / "implementation.py").write_text(code, encoding="utf-8")
