"""The paper's three systems, which differ only in what stands for a cluster."""

from enum import StrEnum


class System(StrEnum):
    JOINT = "joint"
    """Its canonical record, put together attribute by attribute."""
    FIRST_MENTION = "first-mention"
    """Its first record by id."""
    MENTION_ONLY = "mention-only"
    """Nothing: only records are compared, and canonical values are chosen afterwards."""
