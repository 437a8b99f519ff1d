"""Which jobs run in partitions. Light to import."""

from resolver.settings import Rule, Settings

LEAST_ROWS = 1_500_000


def is_for_partitions(rows: int, settings: Settings) -> bool:
    """Whether a table is large, and no setting needs all of it in one place."""
    links_sources = settings.one_per_source or settings.reference is not None
    joins_equals = settings.only or settings.always_same
    adds_up = settings.total or any(it.rule is Rule.SUM for it in settings.columns.values())
    return rows >= LEAST_ROWS and not (
        links_sources or joins_equals or adds_up or settings.previous
    )
