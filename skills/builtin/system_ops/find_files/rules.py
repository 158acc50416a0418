from skills.builtin.system_ops.grants import require_folders as review
from skills.builtin.system_ops.grants import supply_folders as supply

__all__ = ["review", "supply"]
