"""Skills for office work: reports, e-mail, calendars, tables, tasks and documents."""
