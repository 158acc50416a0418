from typing import Any

from facts.models import Fact


def accept(envelope: dict[str, Any]) -> None:
    return


def interpret(fact: Fact) -> None:
    raise NotImplementedError
