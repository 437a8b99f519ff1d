"""The public API of a stored project. Each method is a function of the packages beside it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from resolver.aliases import Dictionary
from resolver.canonical import Rules
from resolver.core.progress import Progress, silent
from resolver.project import creation, exporting, opening
from resolver.project.checking import figures, judging, starting
from resolver.project.decisions import (
    answers,
    by_name,
    configuration,
    disputes,
    edits,
    ending_reviews,
    model_and_aliases,
    pins_and_flags,
    undoing,
)
from resolver.project.forgetting import erasing
from resolver.project.goals import linking, matches, pairing, rule_previews, spellings, totals
from resolver.project.gold import comparison, experiments, ground_truth
from resolver.project.opening import command, query
from resolver.project.report import writing
from resolver.project.runs import jobs, resolving, thresholds
from resolver.project.runs.jobs import Job
from resolver.project.store import database, origins
from resolver.project.updates import additions, batches, lookups, reading, refreshing, rereading
from resolver.project.views import (
    browsing,
    change_reports,
    explanations,
    exports,
    inspection,
    learned,
    offers,
    overview,
    questions,
    reviews,
    second_opinions,
    sources,
    stamps,
)
from resolver.project.views import names as name_views
from resolver.project.views.change_reports import Changes
from resolver.settings import Settings
from resolver.tables.alias_rows import frame_records
from resolver.tables.databases.database import Database
from resolver.tables.profile import ColumnProfile
from resolver.tables.reading import read_tables, to_records
from resolver.tables.records import Records
from resolver.tables.table import Table

if TYPE_CHECKING:
    from resolver.model import Model

Place = str | PathLike[str]


class Project:
    """Records, entities and every decision on them, in one file.

    It holds no connection: there is nothing to close, and any thread may use it. Each change is one
    undoable step, on disk when the method returns. With `expected`, a change raises `Stale` unless
    the project is still at that `revision`. A decision that contradicts earlier ones raises
    `Conflict`, unless `replace` lets it take their place.
    """

    def __init__(self, path: Place, who: str | None = None) -> None:
        self._session = opening.prepare(opening.session_for(Path(path), who))

    def __repr__(self) -> str:
        return f"Project.open({str(self.path)!r})"

    @classmethod
    def open(cls, path: Place, who: str | None = None) -> "Project":
        """Open a project. The log credits changes to `who`, by default the login name."""
        return cls(path, who)

    @classmethod
    def create(
        cls,
        path: Place,
        frame: pd.DataFrame | Database | Records,
        id: str | None = None,
        source: str | None = None,
        one_per_source: bool = False,
        *,
        ignore: Sequence[str] = (),
        reference: str | None = None,
        map: Mapping[str, str] | None = None,
        only: Sequence[str] = (),
        must_agree: Sequence[str] = (),
        always_same: Sequence[str] = (),
        other_names: Sequence[str] | None = None,
        each_row: bool = False,
        total: Sequence[str] = (),
        by: str | None = None,
        previous: pd.DataFrame | Place | None = None,
        settings: Settings | None = None,
        model: "Model | Place | None" = None,
        aliases: Dictionary | Place | None = None,
        gold_column: str | None = None,
        name: str | None = None,
        notes: Sequence[str] = (),
        read_from: Sequence[Table] = (),
        who: str | None = None,
    ) -> "Project":
        """Store a table in a new file. Until the first run, each record is an entity of its own.

        With the clusters of a `previous` result, it starts from those and keeps their ids.
        It remembers a `Database` for `refresh`, also one that records were `read_from`.
        """
        settings = (
            (settings or Settings())
            .with_options(one_per_source, ignore, reference, map, only, must_agree, always_same)
            .with_options(other_names=other_names, each_row=each_row, total=total, by=by)
        )
        if isinstance(frame, Database):
            read_from = read_tables([frame])
            frame = to_records(read_from, id, source, settings.reference)
        elif not isinstance(frame, Records):
            frame = frame_records(frame, id, source, settings.reference)
        creation.create(
            opening.session_for(Path(path), who),
            frame,
            Path(path).stem if name is None else name,
            settings,
            model_and_aliases.as_model(model),
            model_and_aliases.as_aliases(aliases),
            gold_column,
            notes,
            previous,
            read_from,
        )
        return cls(path, who)

    # The file and its history.

    @property
    def path(self) -> Path:
        return self._session.path

    @property
    def key(self) -> str:
        """What its `Home` knows the project by."""
        return self.path.stem

    @property
    def who(self) -> str:
        """Whom the log credits with the changes made through this object."""
        return self._session.who

    @property
    def name(self) -> str:
        with self._session.reading() as state:
            return str(database.get(state.db, "name"))

    @property
    def revision(self) -> int:
        """Grows with every change, undo and redo."""
        with self._session.reading() as state:
            return state.revision

    summary = query(overview.summary)
    entity_meaning = query(overview.entity_meaning)
    source_names = query(overview.source_names)
    file_sources = query(batches.file_sources)
    stamp = query(stamps.stamp)
    steps_since_run = query(overview.steps_since_run)
    log = query(overview.log)
    log_length = query(overview.log_length)

    undo = command(undoing.undo)
    redo = command(undoing.redo)
    take_back_run = command(undoing.take_back_run)
    rename = command(creation.rename)
    copy_to = command(creation.copy_to)

    # Settings, aliases and the model.

    @property
    def settings(self) -> Settings:
        with self._session.reading() as state:
            return state.settings

    @property
    def profiles(self) -> tuple[ColumnProfile, ...]:
        with self._session.reading() as state:
            return state.profiles

    @property
    def rules(self) -> Rules:
        with self._session.reading() as state:
            return state.rules

    @property
    def model(self) -> "Model":
        """The model as the latest run adapted it."""
        with self._session.reading() as state:
            return learned.model(state)

    configure = command(configuration.configure)
    configure_column = command(configuration.configure_column)
    withdraws_decisions = query(configuration.withdraws_decisions)
    preview_column = query(configuration.preview_column)
    rule_offers = query(offers.rule_offers)
    learn_from_picks = command(configuration.learn_from_picks)
    set_threshold = command(configuration.set_threshold)
    preview_threshold = query(thresholds.preview_threshold)
    run_is_current = query(thresholds.run_is_current)
    aliases = query(learned.aliases)
    reject_alias = command(model_and_aliases.reject_alias)
    restore_alias = command(model_and_aliases.restore_alias)
    use_aliases = command(model_and_aliases.use_aliases)
    use_model = command(model_and_aliases.use_model)
    save_model = query(learned.save_model)

    # Runs and jobs.

    def resolve(
        self,
        progress: Progress = silent,
        scheduler: str | None = None,
        *,
        expected: int | None = None,
    ) -> Changes:
        """Learn from every decision so far, then cluster."""
        return resolving.resolve(
            self._session, progress=progress, scheduler=scheduler, expected=expected
        )

    def compare_baselines(
        self, progress: Progress = silent, *, expected: int | None = None
    ) -> None:
        """Run the joint model and its baselines, for `baseline_scores`."""
        experiments.compare_baselines(self._session, progress=progress, expected=expected)

    def train_on_gold(
        self, share: float = 0.5, progress: Progress = silent, *, expected: int | None = None
    ) -> Changes:
        """Fit the model on a share of the gold entities, hold out the rest, and resolve."""
        return experiments.train_on_gold(
            self._session, share=share, progress=progress, expected=expected
        )

    def start_resolve(self, scheduler: str | None = None, *, expected: int | None = None) -> Job:
        """`resolve` in a worker process."""
        return jobs.start(self._session, "resolve", expected, scheduler=scheduler)

    def start_baselines(self, *, expected: int | None = None) -> Job:
        """`compare_baselines` in a worker process."""
        return jobs.start(self._session, "baselines", expected)

    def start_training(self, share: float = 0.5, *, expected: int | None = None) -> Job:
        """`train_on_gold` in a worker process."""
        experiments.check_share(share)
        return jobs.start(self._session, "train", expected, share=share)

    start_reading = command(reading.start)
    reading_options = query(reading.options_of)
    job = command(jobs.latest)
    wait = command(jobs.wait)
    cancel = command(jobs.cancel)
    changes = query(change_reports.latest)
    changed_entities = query(change_reports.changed_entities)

    # Records that come, change and go.

    add = command(additions.add)
    add_files = command(additions.add_files)
    preview_add = query(additions.preview_add)
    refresh = command(refreshing.refresh)
    preview_refresh = query(refreshing.preview_refresh)
    origins = query(origins.read)
    read_origins = query(rereading.read_origins)
    remove = command(refreshing.remove)
    review = query(reviews.review)
    to_review = query(reviews.to_review)
    kept_values = query(reviews.kept_values)
    end_review = command(ending_reviews.end_review)
    forget = command(erasing.forget)
    preview_forget = query(erasing.preview_forget)
    match = query(lookups.match)
    labels = query(lookups.labels)

    # Looking.

    clusters = query(exports.clusters)
    entities = query(exports.entities)
    provenance = query(exports.provenance)
    other_values = query(exports.other_values)
    not_shown = query(exports.not_shown)
    source_figures = query(sources.source_figures)
    table = query(exports.table)
    table_names = query(exports.table_names)
    export = query(exports.export)
    export_all = command(exporting.export_all)
    export_bytes = query(exports.export_bytes)
    head = query(browsing.head)
    browse = query(browsing.browse)
    next_doubtful = query(browsing.next_doubtful)
    records = query(browsing.records)
    documents = query(browsing.documents)
    mentions = query(browsing.mentions)
    entity = query(inspection.entity)
    entity_of = query(inspection.entity_of)
    successor = query(inspection.successor)
    choice = query(inspection.choice)
    similarity = query(inspection.similarity)
    suggest_split = query(inspection.suggest_split)
    explain = query(explanations.explain)
    explain_entities = query(explanations.explain_entities)
    why = query(explanations.why)
    nearest = query(explanations.nearest)

    # Deciding.

    preview_split = query(edits.preview_split)
    preview_move = query(edits.preview_move)
    preview_merge = query(edits.preview_merge)
    preview_answer = query(answers.preview_answer)
    split = command(edits.split)
    move = command(edits.move)
    merge = command(edits.merge)
    confirm = command(edits.confirm)
    unconfirm = command(edits.unconfirm)
    flag = command(pins_and_flags.flag)
    unflag = command(pins_and_flags.unflag)
    pin = command(pins_and_flags.pin)
    unpin = command(pins_and_flags.unpin)
    answer = command(answers.answer)
    skip = command(answers.skip)

    def questions(self, n: int = 10) -> list[tuple[str, str]]:
        """Pairs of record ids, the most useful first. Resolves first if nothing ever has."""
        with self._session.reading() as state:
            resolved = state.run is not None
        if not resolved:
            self.resolve()
        return questions.questions(self._session, n)

    # Two curators.

    def hold_questions(self, n: int = 10) -> list[tuple[str, str]]:
        """As `questions`, and other curators get different pairs for a quarter of an hour."""
        return questions.questions(self._session, n, hold=True)

    overlap = query(second_opinions.overlap)
    second_questions = query(second_opinions.second_questions)
    agreement = query(second_opinions.agreement)
    set_overlap = command(disputes.set_overlap)
    settle = command(disputes.settle)
    disagreements = query(second_opinions.disagreements)

    # Measuring without gold, and the report.

    start_check = command(starting.start_check)
    check_items = command(starting.check_items)
    judge = command(judging.judge)
    quality = query(figures.quality)
    report = query(writing.report)
    write_report = query(writing.write_report)

    # Cleaning one column, totals, matching to a list, and hard rules.

    spelling_totals = query(spellings.spelling_totals)
    records_spelled = query(spellings.records_spelled)
    spellings = query(spellings.spellings)
    grand_totals = query(totals.grand_totals)
    largest = query(totals.largest)
    breakdown = query(totals.breakdown)
    unread_records = query(totals.unread_records)
    repeated_records = query(totals.repeated_records)
    match_counts = query(matches.match_counts)
    sources_to_match = query(matches.sources_to_match)
    candidates = query(matches.candidates)
    matches = query(matches.matches)
    link = command(linking.link)
    sample = query(pairing.sample)
    open_headers = query(pairing.open_headers)
    guess_map = query(pairing.guess_map)
    preview_rule = query(rule_previews.preview_rule)

    # Names in documents.

    names = query(name_views.names)
    names_of = query(name_views.names_of)
    mentions_named = query(name_views.mentions_named)
    name_list = query(name_views.name_list)
    split_name = command(by_name.split_name)
    use_name_list = command(by_name.use_name_list)
    link_name = command(by_name.link_name)

    # Gold.

    gold = query(ground_truth.info)
    scores = query(comparison.scores)
    baseline_scores = query(comparison.baseline_scores)
    threshold_curve = query(comparison.threshold_curve)
    sizes = query(comparison.sizes)
    wrongly_merged = query(comparison.wrongly_merged)
    wrongly_split = query(comparison.wrongly_split)
    gold_of = query(comparison.gold_of)
    canonical_accuracy = query(comparison.canonical_accuracy)
    set_gold = command(ground_truth.set_gold)
    set_gold_column = command(ground_truth.set_gold_column)
    set_true_values = command(ground_truth.set_true_values)
    clear_gold = command(ground_truth.clear_gold)
