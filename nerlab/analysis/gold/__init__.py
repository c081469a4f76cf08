"""Analyses that question the gold labels."""
