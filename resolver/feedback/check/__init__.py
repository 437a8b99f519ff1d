"""Measure a result without gold: draw records at random, and estimate from their judgements."""

from resolver.feedback.check.drawing import Drawn, Outcome, draw
from resolver.feedback.check.estimating import Estimate, Figures, estimate
from resolver.feedback.check.result import Result

__all__ = ["Drawn", "Estimate", "Figures", "Outcome", "Result", "draw", "estimate"]
