from facts.models import Source


def label(source: Source) -> str:
    return source.label
