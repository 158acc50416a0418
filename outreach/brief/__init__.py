"""The daily brief (B1, B2): a notice for each matter that is new to its reader, all on one card."""
