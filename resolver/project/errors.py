"""What can go wrong with a stored project."""

from resolver.errors import ResolverError


class StoreError(ResolverError):
    """The project file cannot be read or written. It is as it was."""


class Stale(ResolverError):
    """The project has changed since the view that an action was taken on."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "The project has changed since this view was drawn, perhaps in another tab. "
            "Nothing was done: look again, then repeat the action."
        )


class Damage(Exception):
    """Stored bytes are not what was written. The store reports it as a StoreError."""
