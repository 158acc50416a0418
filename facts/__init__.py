"""What happened: the append-only Fact log, and the current state of work items."""
