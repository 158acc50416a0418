"""What Qinghai remembers of one person, for that person alone: lasting facts, and their recent chat."""
