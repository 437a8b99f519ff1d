"""Fit models and aliases from gold, answers or the table itself, and choose questions."""
