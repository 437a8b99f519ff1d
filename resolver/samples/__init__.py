"""Generated tables with gold labels, to try the product on and to fit and measure it."""

from resolver.samples.presets import citations, companies, people
from resolver.samples.sample import Sample

__all__ = ["Sample", "citations", "companies", "people"]
