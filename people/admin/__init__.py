from people.admin import company, person

__all__ = ["company", "person"]
