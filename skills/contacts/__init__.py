"""From what someone calls a colleague to one person_id, without guessing."""
