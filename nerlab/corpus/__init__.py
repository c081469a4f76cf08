"""Files to corpora: formats, tag schemes, alignment and named data sets."""
