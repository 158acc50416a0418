"""Skills for the files, programs and screen of a machine. Only `grants` and each rules.py run in the server."""
