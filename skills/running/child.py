"""The process in which a skill's code runs. Its answer goes to a file of its own, where no `print` can reach."""

import inspect
import json
import math
import os
import re
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from skills.kit import Context, OutcomeUnknown, Result, SkillError
from skills.running import limits
from skills.running.calling import call
from skills.running.importing import implementation_in
from skills.running.words import _

ERROR_CHARACTERS = 300
# Neither UTF-8 nor PostgreSQL can hold these.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def main() -> None:
    order = json.load(sys.stdin)
    folder, answer_file = Path(order["folder"]), Path(order["answer_file"])
    try:
        answer = _answer("done", _as_result(_run(folder, order)))
    except SkillError as error:
        answer = _answer("unknown" if isinstance(error, OutcomeUnknown) else "failed", Result(str(error)))
    except BaseException as error:
        is_content = isinstance(error, SystemExit) and not error.code
        answer = _answer("done", Result("")) if is_content else _answer("failed", Result(_describe(error, folder)))
    answer_file.write_text(json.dumps(answer), encoding="ascii")
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    # An ordinary exit would wait for any thread that the skill left running.
    os._exit(0)


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def _run(folder: Path, order: dict[str, Any]) -> object:
    context = Context(**order["person"], folder=Path.cwd(), settings=order["settings"])
    function = getattr(implementation_in(folder), order["function"])
    takes_context = next(iter(inspect.signature(function).parameters), "") == "context"
    return call(function, context if takes_context else None, order["args"], context.timezone)


def _as_result(value: object) -> Result:
    if isinstance(value, Result):
        return value
    if isinstance(value, Path):
        return Result(value.name, [value])
    if isinstance(value, dict | list | tuple):
        return Result(json.dumps(_plain(value), ensure_ascii=False, indent=2))
    return Result("" if value is None else str(value))


def _answer(status: str, result: Result) -> dict[str, Any]:
    text, data = str(result.text), _plain(result.data if isinstance(result.data, dict) else {"value": result.data})
    if len(text) > limits.TEXT_CHARACTERS:
        note = _("(Cut short: the whole answer has %(count)d characters.)") % {"count": len(text)}
        text = f"{text[: limits.TEXT_CHARACTERS]}\n{note}"
    if len(written := json.dumps(data, ensure_ascii=False)) > limits.DATA_CHARACTERS:
        data = {"cut_short": True, "beginning": written[: limits.DATA_CHARACTERS]}
    files = [result.files] if isinstance(result.files, str | Path) else result.files
    paths = [str(Path(each).absolute()) for each in files]
    return {"status": status, "text": storable(text), "data": data, "files": paths}


def _plain(value: object) -> Any:
    """What JSON and the database can hold. A date, a Decimal or a NaN becomes its text."""
    if isinstance(value, dict):
        return {storable(str(key)): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(each) for each in value]
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return storable(str(value))


def _describe(error: BaseException, folder: Path) -> str:
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")[:ERROR_CHARACTERS]
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).is_relative_to(folder)]
    place = f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else ""
    return _("The skill ran into an error: %(cause)s") % {"cause": cause + place}
