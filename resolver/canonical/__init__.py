"""Choose each attribute's value for an entity, and say why."""

from resolver.canonical.choose import Canonical, canonicalize
from resolver.canonical.explain import Choice, explain_choice
from resolver.canonical.fitting import fit_rules
from resolver.canonical.rules import Rules

__all__ = [
    "Canonical",
    "Choice",
    "Rules",
    "canonicalize",
    "explain_choice",
    "fit_rules",
]
