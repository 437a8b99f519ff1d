"""The joint model of coreference and canonicalization, on mentions of people in text."""

from resolver.text.people.model import PeopleModel
from resolver.text.people.resolving import entities, resolve
from resolver.text.people.training import train

__all__ = ["PeopleModel", "entities", "resolve", "train"]
