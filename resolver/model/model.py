"""A model, and its JSON file: what was learned about one kind of table, beyond the default.

The file holds named weights only and leaves the pretrained ones out, so it stays small and
readable, and it keeps its meaning when a later release ships better ones.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from resolver.aliases import Alias, Dictionary
from resolver.clustering.features import BY_COLUMN
from resolver.clustering.system import System
from resolver.core.staging import write_text
from resolver.errors import InputError
from resolver.matching.scoring.scorer import COLUMN_TERMS, WHOLE_TERMS, Correction
from resolver.model.pretrained import Pretrained
from resolver.settings import Costs

__all__ = ["Model", "System"]

FORMAT, VERSION = "entity-curator model", 1
Weights = dict[str, Annotated[FiniteFloat, Field(ge=-1e6, le=1e6)]]


class _Header(BaseModel):
    format: Literal["entity-curator model"]
    version: int


class _File(_Header):
    system: System
    pair: Weights
    columns: dict[str, Weights]
    merge: Weights
    costs: dict[str, Costs]
    aliases: list[Alias]
    trained_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class Model:
    """With nothing learned, this is the default model."""

    system: System = System.JOINT
    correction: Correction = field(default_factory=Correction)
    merge: Mapping[str, float] = field(default_factory=dict)
    """What training adds to the log-odds of a merge, as a weight for each of its features.

    A weight for a feature that no longer exists has no effect.
    """
    costs: Mapping[str, Costs] = field(default_factory=dict)
    aliases: Dictionary = field(default_factory=Dictionary)
    prior: Pretrained = field(default_factory=Pretrained.shipped, compare=False, repr=False)
    trained_on: tuple[str, ...] = field(default=(), repr=False)
    """For each training, the `gold_mark` of the records whose gold it saw."""

    @staticmethod
    def default() -> "Model":
        return Model()

    def with_system(self, system: System | str) -> "Model":
        """This model as another system. Merge weights trained for this one do not carry over."""
        system = System(system)
        return self if system is self.system else replace(self, system=system, merge={})

    @property
    def detailed(self) -> bool:
        """Whether it has merge weights for particular columns."""
        return any(name.startswith(BY_COLUMN) for name in self.merge)

    def to_json(self) -> str:
        columns = self.correction.columns
        content = {
            "format": FORMAT,
            "version": VERSION,
            "system": self.system.value,
            "pair": dict(zip(WHOLE_TERMS, self.correction.whole, strict=True)),
            "columns": {it: dict(zip(COLUMN_TERMS, columns[it], strict=True)) for it in columns},
            "merge": dict(self.merge),
            "costs": {name: asdict(costs) for name, costs in self.costs.items()},
            "aliases": [asdict(alias) for alias in self.aliases],
        }
        if self.trained_on:
            content["trained_on"] = self.trained_on
        return json.dumps(content, ensure_ascii=False, indent=1) + "\n"

    @staticmethod
    def from_json(text: str | bytes, origin: str = "The model") -> "Model":
        try:
            version = _Header.model_validate_json(text).version
            if version > VERSION:
                raise InputError(
                    f"{origin}: format version {version} needs a newer release of Entity Curator."
                )
            file = _File.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            raise InputError(f"{origin}: not a model file, or a damaged one ({cause}).") from None
        correction = Correction(
            tuple(file.pair.get(term, 0.0) for term in WHOLE_TERMS),
            {
                name: tuple(weights.get(term, 0.0) for term in COLUMN_TERMS)
                for name, weights in file.columns.items()
            },
        )
        aliases = Dictionary(file.aliases)
        return Model(
            file.system, correction, file.merge, file.costs, aliases, trained_on=file.trained_on
        )

    def save(self, path: str | Path) -> None:
        write_text(Path(path), self.to_json())

    @staticmethod
    def load(path: str | Path) -> "Model":
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"{path}: cannot read the model ({error.strerror}).") from None
        return Model.from_json(content.removeprefix(b"\xef\xbb\xbf"), str(path))
