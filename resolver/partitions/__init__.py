"""A table too large to hold at once, resolved in partitions. `steps.run` is the place to start."""
