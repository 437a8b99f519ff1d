"""The dictionary of different words for one thing: from tables, from text or from a user's file."""

from resolver.aliases.dictionary import Alias, Dictionary, npmi

__all__ = ["Alias", "Dictionary", "npmi"]
