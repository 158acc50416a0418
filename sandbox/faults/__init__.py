"""The fault trial: real processes are crashed while they follow up a company's work. See docs/reliability.md."""
