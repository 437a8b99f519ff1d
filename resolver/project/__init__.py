"""The stored project: records, decisions, entity ids and background jobs."""

from resolver.constraints import Conflict
from resolver.project.changes import Changes
from resolver.project.configuration import ColumnPreview
from resolver.project.edits import Preview
from resolver.project.errors import Stale, StoreError
from resolver.project.gold import GoldInfo
from resolver.project.home import Home, Listing
from resolver.project.inspection import Entity
from resolver.project.jobs import Job
from resolver.project.overview import Summary
from resolver.project.page import Page
from resolver.project.project import Project
from resolver.project.reasons import Reason

__all__ = [
    "Changes",
    "ColumnPreview",
    "Conflict",
    "Entity",
    "GoldInfo",
    "Home",
    "Job",
    "Listing",
    "Page",
    "Preview",
    "Project",
    "Reason",
    "Stale",
    "StoreError",
    "Summary",
]
