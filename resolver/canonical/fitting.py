"""Choose each column's rule: from how its values disagree, a curator's picks, or true values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from resolver.canonical.centroid import MAX_ALIGNED, MAX_CANDIDATES, count_values
from resolver.canonical.choosing.column_chooser import ColumnChooser
from resolver.canonical.choosing.entities import Entities
from resolver.canonical.choosing.shortening import TEXTUAL, shortens
from resolver.canonical.grouping import guess_groups, guess_sets
from resolver.canonical.rules import FULLEST, ColumnRule, Rules
from resolver.canonical.search import CENTROIDS, GRID, scores
from resolver.core.arrays import Ints, Strings, expand
from resolver.core.kinds import Kind
from resolver.core.wording import counted
from resolver.settings import Costs, Rule, Settings
from resolver.tables.column import Column
from resolver.tables.lining_up import lined_up
from resolver.tables.normalising.column_profile import ColumnProfile
from resolver.tables.records import Records
from resolver.tables.texts import TYPE

SAMPLED_ENTITIES = 10_000
COMMON_WORDS, COUNTED_CHARACTERS = 2000, 200
# A column is given the centroid if a vote would pick a shortened value in this share of disputes.
SHORTENED_SHARE = 0.33
# The search for costs aligns at most this many pairs of characters per setting.
SEARCH_BUDGET = 100_000_000
# Curators pick where the rule was wrong, so a rival rule must explain most picks, and several.
LEAST_PICKS, LEAST_EXPLAINED = 3, 0.7


@dataclass(frozen=True, eq=False)
class Pick:
    """A curator chose `value` in `column` for the entity made of `rows`."""

    column: str
    rows: Ints
    value: str


def fit_rules(
    records: Records,
    labels: Ints,
    profiles: Sequence[ColumnProfile],
    settings: Settings | None = None,
    picks: Sequence[Pick] = (),
    costs: Costs | Mapping[str, Costs] | None = None,
) -> Rules:
    """Each column's rule. Settings prevail over picks, picks over `costs`, and those over guesses.

    One `Costs` gives the centroid to every column but the categories, which are still voted.
    The values of a reference win over all but picks and settings.
    """
    settings = (settings or Settings()).for_columns(records.cells.columns)
    records, listed = lined_up(records, profiles), _reference_rule(records, settings)
    paired = {it.name: it.paired_with for it in profiles if it.paired_with}
    profiles = [it for it in profiles if it.name not in paired]
    if isinstance(costs, Costs):
        costs = {it.name: costs for it in profiles if it.kind is not Kind.CATEGORY}
    sample = _sample(records, np.asarray(labels), profiles)

    def fit(name: str) -> tuple[ColumnRule, str]:
        chooser = ColumnChooser(sample, name, _common_words(sample, name))
        if listed:
            rule = listed
        elif isinstance(costs, Mapping) and name in costs:
            rule = ColumnRule(Rule.CENTROID, costs[name], reason="The costs were given or trained.")
        else:
            rule = _guess(chooser)
        if len(own := [pick for pick in picks if pick.column == name]) >= LEAST_PICKS:
            rule = _from_picks(records, chooser, rule, own)
        return rule, chooser.common_words

    fitted, common = {}, {}
    for name, found in sample.each_column(fit).items():
        fitted[name], common[name] = found
    fitted |= {name: fitted[ours] for name, ours in paired.items() if ours in fitted}
    sets = guess_sets(sample)
    return Rules(fitted, {}, common, guess_groups(sample, sets), None, sets).with_settings(settings)


def _reference_rule(records: Records, settings: Settings) -> ColumnRule | None:
    if settings.reference is None or records.sources is None:
        return None
    sources = sorted(set(records.sources[records.of_source(settings.reference, required=False)]))
    reason = "The list's values win."
    return ColumnRule(Rule.PREFERRED_SOURCE, sources=tuple(sources), reason=reason)


def learn_costs(
    records: Records, labels: Ints, profiles: Sequence[ColumnProfile], truth: Mapping[str, Strings]
) -> dict[str, Costs]:
    """Per column, the costs of the grid under which most centroids are the true value.

    `truth` has a value per label, "" where unknown; a label of -1 is no entity. A column is left
    out if its truth settles no dispute, or if its guessed rule beats every centroid.
    """
    records, labels = lined_up(records, profiles), np.asarray(labels)
    known, labels = records.take(np.flatnonzero(labels >= 0)), labels[labels >= 0]
    rules = fit_rules(known, labels, profiles)
    learned = {}
    for name in (it.name for it in profiles if it.name in truth and not it.paired_with):
        true = np.asarray(truth[name], object)
        rows = _rows_within_budget(known.distinct(name), labels, true)
        entities = Entities(known.take(rows), labels[rows], profiles)
        chooser = ColumnChooser(entities, name, rules.common_words[name])
        guessed, *found = scores(chooser, true, (rules[name], *CENTROIDS))
        if max(found) > 0 and max(found) >= guessed:
            learned[name] = GRID[int(np.argmax(found))]
    return learned


def _sample(records: Records, labels: Ints, profiles: Sequence[ColumnProfile]) -> Entities:
    """Whole entities, drawn by a hash of their values."""
    count = int(labels.max(initial=-1)) + 1
    if count <= SAMPLED_ENTITIES:
        return Entities(records, labels, profiles)
    hashes = np.zeros(count, np.uint64)
    for profile in profiles:
        column = records.distinct(profile.name)
        np.add.at(hashes, labels, column.hashes[column.codes])
    hashes[hashes == 0] = np.iinfo(np.uint64).max  # Blank throughout, or an unused label.
    drawn = hashes <= np.partition(hashes, SAMPLED_ENTITIES)[SAMPLED_ENTITIES]
    rows = np.flatnonzero(drawn[labels])
    return Entities(records.take(rows), np.cumsum(drawn)[labels[rows]] - 1, profiles)


def _common_words(entities: Entities, name: str) -> str:
    """The words of the column that three entities or more use, the most used first."""
    held = entities.value_index(name).values
    forms = pa.array(entities.forms(name)(held.codes), TYPE)
    lists = pc.ascii_split_whitespace(pc.utf8_slice_codeunits(forms, 0, COUNTED_CHARACTERS))
    encoded = lists.flatten().dictionary_encode()
    users = held.groups[pc.list_parent_indices(lists).to_numpy()].astype(np.int64)
    uses = np.sort(users << 32 | encoded.indices.to_numpy())
    counts = np.bincount(uses[np.diff(uses, prepend=-1) > 0].astype(np.int32))
    used = np.flatnonzero(counts >= 3)
    words = encoded.dictionary.take(used).to_pylist()
    common = sorted(it for it in zip((-counts[used]).tolist(), words, strict=True) if it[1])
    return " ".join(word for _, word in common[:COMMON_WORDS])


def _guess(chooser: ColumnChooser) -> ColumnRule:
    kind = chooser.profile.kind
    if kind is Kind.CATEGORY:
        return ColumnRule(reason="The column has few distinct values.")
    if chooser.profile.narrative:
        return ColumnRule(reason="A longer value only adds one line's reference.")
    if kind not in TEXTUAL:
        return ColumnRule(completes=kind is Kind.DATE, reason="Such values are right or wrong.")
    if _shortened_share(chooser) >= SHORTENED_SHARE:
        reason = "The most frequent value is often a shortened one."
        return ColumnRule(Rule.CENTROID, FULLEST, completes=kind is Kind.NAME, reason=reason)
    reason = "The most frequent value is seldom a shortened one."
    return ColumnRule(completes=kind is Kind.NAME, reason=reason)


def _shortened_share(chooser: ColumnChooser) -> float:
    """The share of disputed cells in which a most frequent value shortens one of its rivals."""
    candidates = chooser.candidates
    if not len(candidates.codes):
        return 0
    texts = chooser.folded(candidates.codes)
    run, _ = expand(candidates.runs()[1])
    voted = texts[chooser.winners(ColumnRule())][run]
    shortened = voted != texts
    shortened[shortened] = list(map(shortens, voted[shortened], texts[shortened]))
    return len(np.unique(run[shortened])) / (int(run[-1]) + 1)


def _from_picks(
    records: Records, sample: ColumnChooser, current: ColumnRule, picks: Sequence[Pick]
) -> ColumnRule:
    """The rule that reproduces the picks and changes the fewest other cells, or `current`."""
    name, profiles = sample.profile.name, list(sample.entities.profiles.values())
    rows = np.concatenate([np.asarray(pick.rows, np.int64) for pick in picks])
    labels, _ = expand(np.array([len(pick.rows) for pick in picks]))
    picked, truth = records.take(rows), np.array([pick.value for pick in picks], object)
    rows = _rows_within_budget(picked.distinct(name), labels, truth)
    entities = Entities(picked.take(rows), labels[rows], profiles)
    chooser = ColumnChooser(entities, name, sample.common_words)
    # A value that the curator typed in says nothing about how to choose among the others.
    offered = chooser.values[chooser.candidates.codes] == truth[chooser.candidates.groups]
    rivals = _rivals(entities)
    now, *found = scores(chooser, truth, (current, *rivals))
    best = max(found)
    if best < max(LEAST_PICKS, LEAST_EXPLAINED * offered.sum(), now + 2):
        return current
    explaining = [rule for rule, score in zip(rivals, found, strict=True) if score == best]
    rule = _least_change(sample, current, explaining)
    return replace(rule, reason=f"Learned from {counted(int(offered.sum()), 'pick')}.")


def _rivals(entities: Entities) -> list[ColumnRule]:
    dates = sorted(name for name, it in entities.profiles.items() if it.kind is Kind.DATE)
    sources = entities.records.sources
    counts = Counter(() if sources is None else filter(None, sources))
    largest = sorted(counts, key=lambda it: (-counts[it], it))[:20]
    return [
        ColumnRule(Rule.VOTE),
        *CENTROIDS,
        ColumnRule(Rule.LONGEST),
        *(ColumnRule(Rule.MOST_RECENT, date_column=name) for name in dates),
        *(ColumnRule(Rule.PREFERRED_SOURCE, sources=(source,)) for source in largest),
    ]


def _least_change(
    sample: ColumnChooser, current: ColumnRule, rules: list[ColumnRule]
) -> ColumnRule:
    entities, name = sample.entities, sample.profile.name
    everyone = np.full(entities.count, "any", object)
    column = entities.records.distinct(name)
    rows = _rows_within_budget(column, entities.labels, everyone, SEARCH_BUDGET // 100)
    few = Entities(
        entities.records.take(rows), entities.labels[rows], [*entities.profiles.values()]
    )
    chooser = ColumnChooser(few, name, sample.common_words)
    before = chooser.winners(current)
    return min(rules, key=lambda rule: int((chooser.winners(rule) != before).sum()))


def _rows_within_budget(
    column: Column, labels: Ints, truth: Strings, budget: int = SEARCH_BUDGET
) -> Ints:
    """The rows of disputed entities whose truth is known, drawn by hash up to the budget."""
    codes = np.where((truth[labels] != "") & (column.counts[column.codes] > 0), column.codes, -1)
    held = count_values(labels, codes, np.ones_like(labels))
    starts, sizes = held.runs()
    if not (sizes > 1).any():
        return np.zeros(0, np.int64)
    # Short values cost a call each, however short.
    lengths = np.clip([len(value) for value in column.values], 50, MAX_ALIGNED)[held.codes]
    aligned = np.minimum(sizes, MAX_CANDIDATES)
    work = (np.add.reduceat(lengths, starts) / sizes) ** 2 * aligned * (aligned - 1) / 2
    order = np.argsort(np.add.reduceat(column.hashes[held.codes], starts))
    order = order[sizes[order] > 1]
    within = order[np.cumsum(work[order]) - work[order] < budget]
    return np.flatnonzero(np.isin(labels, held.groups[starts[within]]))
