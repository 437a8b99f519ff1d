"""Load a model or aliases into a project, and reject or restore aliases."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.aliases import Alias, Dictionary
from resolver.core.wording import quoted
from resolver.project.decisions.configuration import change_settings
from resolver.project.store.keys import Key
from resolver.project.store.matching import pack_aliases
from resolver.project.store.state import Session, State
from resolver.settings import Settings

if TYPE_CHECKING:
    from resolver.model import Model

Place = str | PathLike[str]


def reject_alias(session: Session, left: str, right: str, *, expected: int | None = None) -> None:
    """From the next run on, these two are not words for one thing."""
    _judge_alias(session, left, right, True, expected)


def restore_alias(session: Session, left: str, right: str, *, expected: int | None = None) -> None:
    """Take back the rejection of an alias."""
    _judge_alias(session, left, right, False, expected)


def use_aliases(
    session: Session, aliases: Dictionary | Place | None, *, expected: int | None = None
) -> None:
    """Replace the user's own aliases; None removes them."""
    given = as_aliases(aliases)
    summary = "Removed your aliases" if given is None else f"Loaded your aliases ({len(given):,})"
    with session.writing(expected) as state:
        state.step("aliases", summary).put(
            Key.ALIASES, None if given is None else pack_aliases(given)
        )


def as_aliases(given: Dictionary | Place | None) -> Dictionary | None:
    return Dictionary.read(Path(given)) if isinstance(given, str | PathLike) else given


def use_model(
    session: Session, model: "Model | Place | None", *, expected: int | None = None
) -> None:
    """Start later runs from this model; None is the default one."""
    given = as_model(model)
    summary = "Went back to the default model" if given is None else "Loaded a model"
    with session.writing(expected) as state:
        step = state.step("model", summary)
        step.put(Key.MODEL, None if given is None else given.to_json().encode())
        step.put(Key.BASELINES, None)


def as_model(given: "Model | Place | None") -> "Model | None":
    if not isinstance(given, str | PathLike):
        return given
    from resolver.model import Model

    return Model.load(Path(given))


def _judge_alias(
    session: Session, left: str, right: str, rejected: bool, expected: int | None
) -> None:
    def change(state: State) -> Settings:
        earlier = Dictionary(Alias(*pair) for pair in state.settings.rejected_aliases)
        others = [(alias.left, alias.right) for alias in earlier.without([(left, right)])]
        return replace(state.settings, rejected_aliases=tuple(others + [(left, right)] * rejected))

    verb = "Rejected" if rejected else "Restored"
    summary = f"{verb} the alias {quoted(left)} for {quoted(right)}"
    change_settings(session, change, expected, summary)
