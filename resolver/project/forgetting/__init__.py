"""Erase removed records, their values and the history from a project's file."""
