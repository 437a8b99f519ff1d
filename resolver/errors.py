"""Errors whose message is written for the user and shown without a traceback."""


class ResolverError(Exception):
    """Something that the user can put right; the message says what and where."""


class InputError(ResolverError, ValueError):
    """A file, option or argument that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit, or an export that its format cannot hold."""


class OutputError(ResolverError):
    """Output that could not be written. What was there before is still there."""
