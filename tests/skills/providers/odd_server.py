"""An MCP server on stdio that misbehaves to order. Its arguments are a log file and how many more tools to have."""

import json
import os
import sys
import time
from pathlib import Path

LOG, MORE = Path(sys.argv[1]), int(sys.argv[2])
SCHEMA = {"type": "object", "properties": {"times": {"type": "integer", "minimum": 1}, "where": {"type": "object"}}}
NAMES = ["echo", "hang", "crash", "refuse", "picture", "environment", *(f"tool_{number}" for number in range(MORE))]


def note(event):
    with LOG.open("a") as log:
        log.write(f"{event} {os.getpid()}\n")


def call(name, args):
    note(name)
    if name == "hang":
        time.sleep(60)
    if name == "crash":
        sys.exit(f"cannot log in with {os.environ['TOKEN']}")
    if name == "picture":
        return {"content": [{"type": "image", "mimeType": "image/png", "data": "iVBORw0KGgo="}]}
    text = json.dumps(sorted(os.environ) if name == "environment" else args)
    return {"content": [{"type": "text", "text": text}], "isError": name == "refuse"}


def answer(method, params):
    if method == "initialize":
        info = {"name": "odd", "version": "1"}
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}}
    if method == "tools/list":
        start = int(params.get("cursor") or 0)
        tools = [{"name": name, "description": "Does it. " * 30, "inputSchema": SCHEMA} for name in NAMES[start:][:50]]
        return {"result": {"tools": tools} | ({"nextCursor": str(start + 50)} if NAMES[start + 50 :] else {})}
    if method == "tools/call" and params["arguments"].get("times") == 13:
        return {"error": {"code": -32602, "message": "Unlucky"}}
    if method == "tools/call":
        return {"result": call(params["name"], params["arguments"])}
    return {"error": {"code": -32601, "message": "Method not found"}}


note("start")
for message in map(json.loads, sys.stdin):
    if "id" in message:
        reply = answer(message["method"], message.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"]} | reply), flush=True)
