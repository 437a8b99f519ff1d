"""Entity Curator: joint clusters and canonical records from messy tables and text."""
