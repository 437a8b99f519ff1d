"""A check of a project: its draw, its judgements and its figures."""
