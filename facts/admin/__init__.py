from facts.admin import awareness, gitlab, records, sources

__all__ = ["awareness", "gitlab", "records", "sources"]
