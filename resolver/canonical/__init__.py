"""Choose each attribute's value for an entity, and say why."""
