from facts.models import Fact, Source


def poll(source: Source) -> None:
    raise NotImplementedError


def interpret(fact: Fact) -> None:
    raise NotImplementedError
