"""The chat services, and which one a message takes. Limits are the gate's, and count across all of them."""

from connectors.feishu.pace import Allowance
from outreach.channels.base import Channel
from outreach.channels.feishu import Feishu
from outreach.channels.telegram import Telegram
from outreach.models import Message
from people.models import ChannelBinding

CHANNELS: dict[str, Channel] = {each.name: each for each in (Feishu(), Telegram())}
FAILURES_BEFORE_FALLBACK = 3

# One count serves all channels, so it goes by the strictest.
URGENT_PACE = Allowance(
    min(each.pace.a_second for each in CHANNELS.values()), min(each.pace.a_minute for each in CHANNELS.values())
)
# What ordinary cards leave is always there for emergencies and replies.
ORDINARY_PACE = Allowance(URGENT_PACE.a_second - 5, URGENT_PACE.a_minute - 25)


def named(name: str) -> Channel:
    return CHANNELS[name]


def for_files() -> Channel:
    return next(each for each in CHANNELS.values() if each.takes_files)


def binding_for(message: Message, theirs: list[ChannelBinding]) -> ChannelBinding | None:
    """None once every channel has refused it. A reply, or a message in doubt, cannot change its channel."""
    bindings = [each for each in theirs if each.channel not in message.refused_by]
    if (message.in_reply_to_id and not message.sender_id) or message.in_doubt_since:
        return next((each for each in bindings if each.channel == message.channel), None)
    # While the preferred channel is down, they take turns.
    patience = 1 if message.lane == Message.Lane.EMERGENCY else FAILURES_BEFORE_FALLBACK
    turn = max(0, message.failures - patience + 1)
    return bindings[turn % len(bindings)] if bindings else None
