"""Fill the report's template. The file loads nothing, and every value in it is escaped."""

from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from os import PathLike
from pathlib import Path

from resolver.core.staging import write_text
from resolver.project.checking.figures import quality
from resolver.project.report import sections
from resolver.project.store import history
from resolver.project.store.state import State
from resolver.project.views import overview, second_opinions


def report(state: State) -> str:
    """One HTML page on what was read, what came of it, how good that is, and who decided what."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["number"] = "{:,}".format
    template = files("resolver.project.report").joinpath("template.html").read_text("utf-8")
    summary, log = overview.summary(state), sections.standing_log(state)
    return environment.from_string(template).render(
        summary=summary,
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        version=version("entity-curator"),
        meaning=overview.entity_meaning(state),
        counts=sections.counts(state, summary),
        quality=quality(state),
        sources=sections.sources(state),
        editions=sections.editions(log),
        columns=sections.columns(state),
        settings=sections.settings(state),
        largest=sections.entities(state, "size"),
        doubtful=sections.entities(state, "doubt"),
        curators=sections.curators(log),
        decisions=sections.decisions(log),
        has_forgotten=history.floor(state.db) > 0,
        agreement=second_opinions.agreement(state),
        disagreements=second_opinions.disagreements(state),
    )


def write_report(state: State, path: str | PathLike[str]) -> None:
    """Write `report` to a file, whole or not at all."""
    write_text(Path(path), report(state), inputs=[state.session.path])
