"""Pure functions from the token table to result tables. No files and no widgets."""
