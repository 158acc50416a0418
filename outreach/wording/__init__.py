"""What a message says and shows, in any channel."""
