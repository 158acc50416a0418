"""The gate (G1 to G7): it delays unprompted messages and never drops one.

It is passed twice, under the recipient's lock: when a card is put together, and again as the card leaves.
"""

from outreach.gate.assembling import assemble

__all__ = ["assemble"]
