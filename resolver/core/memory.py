"""Hand freed memory back to the system."""

import pyarrow as pa

# Work on fewer rows frees too little to be worth handing back.
LEAST_ROWS = 100_000


def release_unused(rows: int) -> None:
    """Call this between large steps over this many rows.

    It covers NumPy's arrays too where Arrow uses the system's allocator, as `resolver` has it do.
    """
    if rows >= LEAST_ROWS:
        pa.default_memory_pool().release_unused()
