"""The limit on how deeply JSON from outside may nest."""

from typing import Any

DEEPEST = 32


def shallow(parsed: Any) -> Any:
    """Returns it, or raises RecursionError as the parser itself does, but long before our own code would."""
    level = [parsed]
    for _ in range(DEEPEST):
        inside = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [child for children in inside for child in children if isinstance(child, dict | list)]):
            return parsed
    raise RecursionError(f"JSON nested more than {DEEPEST} deep")
