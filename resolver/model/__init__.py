"""The pretrained weights, and the model file that holds what labels add to them."""

from resolver.clustering.system import System
from resolver.model.model import Model

__all__ = ["Model", "System"]
