from facts.models import Source


def poll(source: Source) -> None:
    raise NotImplementedError
