"""Taking an operator's word at the command line, typed or piped."""

import sys
from contextlib import suppress
from getpass import getpass


def ask(question: str, default: str = "") -> str:
    """An empty line, or the end of the input, takes the default."""
    return _read(f"{question} [{default}]: " if default else f"{question}: ").strip() or default


def ask_secret(question: str) -> str:
    if not sys.stdin.isatty():
        return _read(f"{question}: ")
    with suppress(EOFError):
        return getpass(f"{question}: ")
    return ""


def _read(prompt: str) -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.readline()
    if not sys.stdin.isatty():
        print()
    return line.removeprefix("\ufeff").rstrip("\r\n")
