"""Whose turn it is, who hears next and after how long. Pure functions of a matter, which leave steps in its plan."""
