"""The trained model of people in text, and its versioned JSON file."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, FiniteFloat, ValidationError

from resolver.clustering.system import System
from resolver.core.staging import write_text
from resolver.errors import InputError
from resolver.settings import Costs
from resolver.tables.reading import read_text

FORMAT = "entity-curator people model"
VERSION = 1
SHIPPED = Path(__file__).parent / "model.json"


class _File(BaseModel):
    system: System
    costs: tuple[float, float, float, float]
    offices: list[tuple[str, str]]
    merge_weights: dict[System, dict[str, FiniteFloat]]
    antecedent_weights: dict[str, FiniteFloat]


@dataclass(frozen=True)
class PeopleModel:
    """Weights go by feature name, and a feature that a model does not name weighs nothing.

    `merge_weights` holds every system, and `system` says which is in use.
    """

    system: System
    costs: Costs
    offices: frozenset[tuple[str, str]]
    merge_weights: dict[System, dict[str, float]]
    antecedent_weights: dict[str, float]

    @staticmethod
    @cache
    def default() -> "PeopleModel":
        """The model that comes with the product."""
        return PeopleModel.load(SHIPPED)

    @staticmethod
    def load(path: str | Path) -> "PeopleModel":
        return PeopleModel.from_json(read_text(path), str(path))

    @staticmethod
    def from_json(text: str, name: str = "The model") -> "PeopleModel":
        try:
            given = json.loads(text)
        except json.JSONDecodeError as error:
            raise InputError(f"{name}, line {error.lineno}: not JSON ({error.msg}).") from error
        if not isinstance(given, dict) or given.get("format") != FORMAT:
            raise InputError(f"{name} is not a model of people. `resolver text train` makes one.")
        if not isinstance(given.get("version"), int) or given["version"] > VERSION:
            raise InputError(f"{name} comes from a later release. Upgrade to read it.")
        try:
            file = _File.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            place = " / ".join(map(str, fault["loc"]))
            raise InputError(f"{name} is damaged at {place}: {fault['msg']}.") from error
        model = PeopleModel(
            file.system,
            Costs(*file.costs),
            frozenset(file.offices),
            file.merge_weights,
            file.antecedent_weights,
        )
        return model.with_system(file.system)

    def to_json(self) -> str:
        file: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION,
            "system": self.system,
            "costs": self.costs.as_tuple(),
            "offices": sorted(self.offices),
            "merge_weights": self.merge_weights,
            "antecedent_weights": self.antecedent_weights,
        }
        return json.dumps(file, indent=0, ensure_ascii=False) + "\n"

    def save(self, path: str | Path) -> None:
        write_text(Path(path), self.to_json())

    def with_system(self, system: System | str) -> "PeopleModel":
        if system not in self.merge_weights:
            held = ", ".join(self.merge_weights)
            raise InputError(f'This model has no weights for "{system}". It has: {held}.')
        return replace(self, system=System(system))
