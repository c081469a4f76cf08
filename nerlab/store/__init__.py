"""The run folder: reads and writes it, and knows its format version."""
