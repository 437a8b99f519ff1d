"""The stored model, aliases and matching settings, and a fingerprint of the three."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from resolver.aliases import Alias, Dictionary
from resolver.project.store import history, parts
from resolver.project.store.keys import Key
from resolver.project.store.parts import Part
from resolver.project.store.state import State
from resolver.settings import Settings

if TYPE_CHECKING:
    from resolver.model import Model


def for_matching(settings: Settings) -> Settings:
    """The settings without those that only choose canonical values."""
    for name in settings.columns:
        settings = settings.with_column(name, rule=None, costs=None, date_column=None, sources=None)
    columns = dict(sorted(settings.columns.items()))
    return replace(settings, columns=columns, groups=None, total=(), by=None)


def fingerprint(state: State) -> str:
    """A hash of the matching settings, the model and the aliases, to tell if a run is outdated."""
    return _hash(state, for_matching(state.settings), None)


def inputs_digest(state: State, model: bytes | None = None) -> str:
    """A hash of all that a run's merge tree depends on. The threshold only cuts that tree."""
    decisions = [(it.together, it.apart, it.judged) for it in state.ledger.decisions]
    settings = replace(state.settings, threshold=Settings().threshold)
    roster = state.roster
    edits = [history.token_of(state.db, step) for step, _ in (*roster.removals, *roster.revisions)]
    return _hash(state, settings, model, state.layout.count, decisions, *edits)


def _hash(state: State, settings: Settings, model: bytes | None, *more: object) -> str:
    stored = [part.digest if (part := state.part(it)) else "" for it in (Key.MODEL, Key.ALIASES)]
    if model is not None:
        stored[0] = hashlib.sha256(model).hexdigest()
    return hashlib.sha256(parts.pack_json([settings.to_json(), *stored, *more])).hexdigest()


def read_model(part: Part | None) -> "Model | None":
    if part is None:
        return None
    from resolver.model import Model

    return Model.from_json(part.text())


def read_aliases(part: Part | None) -> Dictionary | None:
    return Dictionary(Alias(*fields) for fields in part.json()) if part else None


def pack_aliases(aliases: Iterable[Alias]) -> bytes:
    return parts.pack_json(
        [(it.left, it.right, int(it.count), float(it.npmi), it.scope) for it in aliases]
    )
