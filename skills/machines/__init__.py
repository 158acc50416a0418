"""The computers that skills run on. `fleet` is the server's view of them, and `worker` runs on an office machine."""
