"""What nerlab refuses at once. Each is far above real use; past it, the input is almost surely something else."""

FILE_BYTES = 1 << 30
LINE_CHARACTERS = 2_000_000
SENTENCE_TOKENS = 50_000
TAGS = 2_000
