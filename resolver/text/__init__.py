"""Entities from text: documents, mentions, the sieve, people, and the mined dictionary."""
