from connectors.feishu.events import IncomingMessage
from facts.models import Source


def hear(message: IncomingMessage) -> None:
    return


def poll(source: Source) -> None:
    return
