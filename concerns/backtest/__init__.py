"""What the rules would have noticed in a history of work. It reads no clock, stores nothing and sends nothing."""
