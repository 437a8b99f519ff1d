"""The resolver's steps in order, on this machine or on Dask. `steps.run` is the place to start."""

from resolver.pipeline.explaining import Explanation
from resolver.pipeline.matcher import Matcher, Placement
from resolver.pipeline.resolution import Resolution
from resolver.pipeline.steps import run
from resolver.pipeline.training import train

__all__ = ["Explanation", "Matcher", "Placement", "Resolution", "run", "train"]
