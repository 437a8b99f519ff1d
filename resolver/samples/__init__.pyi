from .firms import ledger as ledger
from .presets import citations as citations
from .presets import companies as companies
from .presets import people as people
from .sample import Sample as Sample
