"""Rosters: the company's people as a spreadsheet, read and written."""
