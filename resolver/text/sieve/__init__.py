"""The multi-pass sieve: rules that link the mentions of one document, the surest first."""

from resolver.text.sieve.chains import Chains, Link
from resolver.text.sieve.passes import PASSES, Sieve

__all__ = ["PASSES", "Chains", "Link", "Sieve"]
