"""The fault trial: real processes are crashed while they follow up a company's work. See docs/benchmarks.md.

The people press "done", give a new date, type first, stay silent until their lead takes over, take one card a day, or
are asleep. Some answer just as the escalation reaches the stand-in, which turns it away so that it would be retried.
Processes get SIGKILL, Redis comes back empty, and PostgreSQL stops without a checkpoint. Events are delivered again,
at once and after each restart. The time to resume runs from the relaunch, so it includes start-up.
"""
