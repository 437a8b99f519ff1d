"""Hand freed memory back to the system."""

import pyarrow as pa

# Work on fewer rows frees too little to be worth handing back.
LEAST_ROWS = 100_000


def release_unused(rows: int) -> None:
    """Call this between large steps over this many rows.

    The system's allocator is NumPy's too.
    """
    if rows >= LEAST_ROWS:
        pa.default_memory_pool().release_unused()
        pa.system_memory_pool().release_unused()
