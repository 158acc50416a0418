"""Whom to contact, when and how. Messages leave from here and nowhere else."""
