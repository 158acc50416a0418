"""How our own writing in a tracker is known again. The account is no guide: a token may be a person's own."""

SIGNATURE = "[清海]"


def is_ours(text: object) -> bool:
    return isinstance(text, str) and text.startswith(SIGNATURE)
