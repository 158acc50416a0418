"""Where skills come from. Roles, confirmation and the record of runs are the same for all, and are not decided here."""
