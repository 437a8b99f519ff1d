"""Read a project's model and aliases."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from resolver.aliases import Alias, Dictionary
from resolver.core.staging import write_text
from resolver.project.store.keys import Key
from resolver.project.store.matching import read_aliases, read_model
from resolver.project.store.state import State

if TYPE_CHECKING:
    from resolver.model import Model


def aliases(state: State) -> pd.DataFrame:
    """The aliases that the latest run learned, the user's own, and those that were rejected."""
    rejected = Dictionary(Alias(*pair) for pair in state.settings.rejected_aliases)
    own = read_aliases(state.part(Key.ALIASES)) or Dictionary()
    known = _learned(state) | own
    # A run no longer reports what was rejected before it, yet the user must be able to restore it.
    forgotten = rejected.without((alias.left, alias.right) for alias in known)
    every = known | Dictionary(replace(alias, count=0, npmi=np.nan) for alias in forgotten)
    return every.to_frame().assign(
        origin=["yours" if own.get(it.left, it.right, it.scope) else "learned" for it in every],
        rejected=np.array([bool(rejected.get(it.left, it.right)) for it in every], dtype=bool),
    )


def model(state: State) -> "Model":
    """The model as the latest run adapted it; before any, the one that a run would start from."""
    from resolver.model import Model

    return read_model(state.part(Key.ADAPTED_MODEL) or state.part(Key.MODEL)) or Model.default()


def save_model(state: State, path: str | PathLike[str]) -> None:
    """Write what the latest run learned, for `--model` or `use_model`."""
    write_text(Path(path), model(state).to_json(), inputs=[state.session.path])


def _learned(state: State) -> Dictionary:
    """The latest run's aliases, without those that the user gave."""
    part = state.part(Key.LEARNED_ALIASES)
    given = read_aliases(state.at(part.step).part(Key.ALIASES)) if part else None
    own = {(*sorted([it.left, it.right]), it.scope) for it in given or ()}
    used = read_aliases(part) or ()
    return Dictionary(it for it in used if (*sorted([it.left, it.right]), it.scope) not in own)
