"""Add, refresh, remove and look up a project's records, without a run of the engine."""
