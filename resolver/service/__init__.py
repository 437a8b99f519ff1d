"""A project as a service that follows the Reconciliation Service API 0.2."""
