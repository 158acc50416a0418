"""Where a person's messages and presses are sorted into answers to outreach, choices and requests."""
