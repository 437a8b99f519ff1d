"""Errors whose message is written for the user and shown without a traceback."""


class ResolverError(Exception):
    """Something that the user can put right; the message says what and where."""


class InputError(ResolverError, ValueError):
    """A file, option or argument that cannot be used."""
