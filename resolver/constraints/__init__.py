"""What a curator has decided about records, what that implies, and what contradicts it."""

from resolver.constraints.conflict import Conflict
from resolver.constraints.pairs import Constraints, Origin

__all__ = ["Conflict", "Constraints", "Origin"]
