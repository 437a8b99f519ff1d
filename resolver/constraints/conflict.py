"""The refusal of a decision that contradicts earlier ones."""

from collections.abc import Mapping

from resolver.errors import ResolverError

_NAMED_IN_MESSAGE = 8


class Conflict(ResolverError):
    """A decision contradicts earlier ones. Nothing was changed.

    `decisions` maps each earlier decision's step in the log to the sentence that describes it.
    """

    def __init__(self, decisions: Mapping[int, str]) -> None:
        super().__init__(dict(sorted(decisions.items())))

    @property
    def decisions(self) -> dict[int, str]:
        return dict(self.args[0])

    def __str__(self) -> str:
        named = [f"step {step}: {summary}" for step, summary in self.decisions.items()]
        if len(named) > _NAMED_IN_MESSAGE:
            named[_NAMED_IN_MESSAGE:] = [f"and {len(named) - _NAMED_IN_MESSAGE} more"]
        return (
            f"This contradicts earlier decisions ({'; '.join(named)}). "
            "Nothing was changed; replace them to go ahead."
        )
