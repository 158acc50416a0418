"""Keeping an install well: the audit, the doctor, backups, retention and erasure."""
