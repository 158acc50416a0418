"""Running a skill's code in a child process. An office machine does this with no database, so none is used here."""
