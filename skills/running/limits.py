"""What one run may use, and hand back. Its time limit is the skill's own."""

MEGABYTE = 1000 * 1000

MEMORY_BYTES = 1000 * MEGABYTE
PRINTED_BYTES = 10 * MEGABYTE
TEXT_CHARACTERS = 20_000
DATA_CHARACTERS = 100_000
FILES = 10
# The most that Feishu takes.
FILE_BYTES = 30 * MEGABYTE
ALL_FILES_BYTES = 60 * MEGABYTE
