"""Generated tables with gold labels, to try the product on and to fit and measure it."""

import lazy_loader

# The public names are in __init__.pyi. Each is imported on first use, for a quick start.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
