def write_entry(text: str) -> str:
    """Add to the ledger."""
    return f"written: {text}"
