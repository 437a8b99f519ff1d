"""The sample documents: invented news reports, with model-labelled entities."""

from pathlib import Path

from resolver.resources import app_folder


def documents() -> list[Path]:
    return sorted((app_folder() / "sample_data" / "documents").glob("*.txt"))


def gold() -> Path:
    """`record_id,entity_id` for the mentions of the people, firms and places that recur."""
    return app_folder() / "sample_data" / "documents" / "gold.csv"
