"""One call of a shortcut: checked, perhaps confirmed, run once, and recorded."""
