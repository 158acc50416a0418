"""Background work: the stage runner, its leases and heartbeats. It knows no domain."""
