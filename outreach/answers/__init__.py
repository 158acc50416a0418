"""What people tell us, by button, in words or through the console, and what follows from it."""


class Refused(Exception):
    """The answer cannot be taken. The message says why, in the person's language."""
