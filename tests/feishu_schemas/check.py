"""Holds the requests that the tests sent against the schemas in Feishu's own package.

The stand-in shares our reading of Feishu's docs, so it cannot catch a misreading. To run this:

    npm install --ignore-scripts --no-package-lock --prefix tests/feishu_schemas
    TEST_FEISHU_REQUESTS=/some/folder make test
    python -m tests.feishu_schemas.check /some/folder
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from jsonschema import Draft7Validator

from connectors.feishu.calls import CALLS, identify

# Parameters that Feishu's Python SDK has, and that are newer than the package.
NEWER = {
    "PUT /bitable/v1/apps/*/tables/*/records/*": {"client_token"},
    "GET /im/v1/messages": {"card_msg_content_type"},
    "GET /im/v1/messages/*": {"card_msg_content_type"},
}


def described():
    """By method and path, with * for each id."""
    printed = subprocess.run(["node", Path(__file__).with_name("print.js")], check=True, stdout=subprocess.PIPE).stdout
    return {
        f"{each['method']} {re.sub(r':[^/]+', '*', each['path']).removeprefix('/open-apis')}": each
        for each in json.loads(printed)
    }


def faults(operation, query, body, newer=()):
    for part, given in (("query", _typed(query, operation.get("query"))), ("body", body)):
        known = {name: value for name, value in given.items() if name not in newer}
        if schema := operation.get(part):
            errors = Draft7Validator(_object(schema)).iter_errors(known)
            yield from (f"{part}{error.json_path[1:]}: {error.message[:200]}" for error in errors)
        elif known:
            yield f"{part}: there should be none, but it has {', '.join(known)}"


def _object(schema):
    """An optional object is written as "nothing, or this", which would hide the name of the field that is wrong."""
    return schema["anyOf"][-1] if "anyOf" in schema else schema


def _typed(query, schema):
    """A query has only text, where the schemas have numbers and booleans."""
    fields = _object(schema or {}).get("properties", {})

    def typed(name, text):
        is_literal = fields.get(name, {}).get("type") in ("number", "integer", "boolean")
        return json.loads(text) if is_literal and re.fullmatch(r"\d+|true|false", text) else text

    return {name: typed(name, text) for name, text in query.items()}


def main(folder):
    operations, found = described(), defaultdict(set)
    # Under another major version of Zod, every schema comes out as one that accepts anything.
    assert len([*faults(operations["POST /im/v1/messages"], {"receive_id_type": "name"}, {"text": ""})]) > 1
    requests = {line for log in Path(folder).glob("*.jsonl") for line in log.read_text().splitlines()}
    for method, path, query, body in map(json.loads, requests):
        if not (call := identify(method, path)):
            found[f"{method} {path}"].add("it is not listed in connectors/feishu/calls.py")
        elif operation := operations.get(str(call)):
            found[str(call)].update(faults(operation, query, body, NEWER.get(str(call), ())))
    for call, problems in sorted(found.items()):
        print(*(f"{call}: {problem}\n" for problem in sorted(problems)[:5]), sep="", end="")
    print("Not described by Feishu's package:", *(each for each in CALLS if str(each) not in operations), sep="\n  ")
    unsent = [each for each in CALLS if str(each) in operations and str(each) not in found]
    print("Described, but sent by no test:", *unsent or ["none"], sep="\n  ")
    failed = sum(map(bool, found.values()))
    print(f"{len(found) - failed} calls pass and {failed} fail, in {len(requests)} different requests.")
    return 1 if failed or not found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
