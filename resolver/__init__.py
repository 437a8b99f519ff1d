"""Entity Curator: joint clusters and canonical records from messy tables and text."""

import lazy_loader

# The public names are in __init__.pyi. Each is imported on first use, for a quick start.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
