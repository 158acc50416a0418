"""Finding skills, reading them, and picking those that suit a request. Nothing here runs a skill's code."""
