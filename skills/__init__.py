"""Doing what people ask: skills, the agent that picks them, and the confirmations that guard them."""
