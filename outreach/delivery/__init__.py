"""The outbox: sending a message once, and recording what became of it."""
