"""Who someone is and how they may be treated."""
