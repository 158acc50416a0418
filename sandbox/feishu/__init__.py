"""A stand-in for Feishu on loopback, which the real SDK talks to."""

from sandbox.feishu.cards import controls
from sandbox.feishu.long_connection import Ack
from sandbox.feishu.record import Message
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.standin import FeishuStandIn

__all__ = ["Ack", "FeishuStandIn", "Message", "Refusal", "controls"]
