"""Candidate pairs, their comparisons, and the pair scorer."""
