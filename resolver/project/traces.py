"""The values that only removed records had, and what a project learned or noted, without them."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import cache, partial
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from resolver.aliases import Alias, Dictionary
from resolver.canonical import Rules
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.matching import pack_aliases
from resolver.project.store.rows import Layout
from resolver.settings import Rule, Settings
from resolver.tables.normalising.folding import fold
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

if TYPE_CHECKING:
    from resolver.model import Model
    from resolver.pipeline.fitted_table import FittedTable
    from resolver.text.joining import Matcher as MentionMatcher

_LINE = pa.large_string()
_ERASED = "(forgotten)"


class Traces:
    """Finds erased values in a text, as whole words and whatever their case and accents."""

    def __init__(self, gone: Records, kept: Records) -> None:
        self.ids = set(gone.ids) - set(kept.ids)
        self._kept = [pc.unique(it) for it in _columns(kept)]
        erased = pc.unique(pa.chunked_array(_columns(gone), _LINE))
        for values in self._kept:
            erased = erased.filter(pc.invert(pc.is_in(erased, values)))
        self._typed = {it for it in erased.to_pylist() if it.strip()}
        self._by_first_word: dict[str, dict[str, str]] = {}
        for typed in self._typed:
            if form := fold(typed):
                self._by_first_word.setdefault(form.split()[0], {})[form] = typed
        self._words = {word for it in self._typed for word in fold(it).split()}
        self._is_lone = cache(lambda typed: not self._found(partial(_holding, typed)))
        self.show_in = cache(self._show_in)

    def _show_in(self, text: str) -> bool:
        """Whether a text is an erased value, or holds one that is no part of a record's value."""
        if text in self._typed:
            return True
        # An apostrophe may be within a name, or end it.
        for words in {fold(text), fold(re.sub("['’]", " ", text))}:
            known = (self._by_first_word.get(word, {}) for word in words.split())
            within = (it[form] for it in known for form in it if f" {form} " in f" {words} ")
            if any(map(self._is_lone, within)):
                return not self._found(partial(pc.equal, text))
        return False

    def or_blank(self, text: str) -> str:
        return "" if self.show_in(text) else text

    def blanked(self, note: str) -> str:
        return _ERASED if self.show_in(note) else note

    def without(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(it for it in texts if not self.show_in(it))

    def sentences(self, notes: Iterable[str]) -> list[str]:
        """Notes quote a long value in part, so one that has such a quotation goes too."""
        return [
            it for it in self.without(notes) if not (self._typed and re.search(r"\.{3}['\"]", it))
        ]

    def lone_words(self, words: Iterable[str]) -> set[str]:
        """Those of these folded words that erased values had and that no record has."""
        lone = self._words.intersection(words)
        for values in self._kept if lone else ():
            bare = pc.replace_substring_regex(pc.utf8_normalize(values, "NFKD"), r"[\p{Mn}'’]+", "")
            own = pc.list_flatten(pc.split_pattern_regex(pc.utf8_lower(bare), r"[^\pL\pN]+"))
            asked = pa.array(sorted(lone), _LINE)
            lone -= set(asked.filter(pc.is_in(asked, own)).to_pylist())
        return lone

    def _found(self, test: Callable[[pa.Array], pa.Array]) -> bool:
        return any(pc.any(test(values)).as_py() for values in self._kept)


def _holding(text: str, values: pa.Array) -> pa.Array:
    return pc.match_substring(values, text.strip(), ignore_case=True)


def _columns(records: Records) -> list[pa.Array]:
    """The cells, ids and sources. Numbers that stand in for ids are no values."""
    numbered = records.id_column is None and records.sources is None
    own = (
        []
        if numbered
        else [records.ids]
        if records.sources is None
        else [records.ids, records.sources]
    )
    columns = [pa.array(it, _LINE) for it in (*own, *(it for _, it in records.cells.items()))]
    return [it.combine_chunks() if isinstance(it, pa.ChunkedArray) else it for it in columns]


def _aliases(aliases: Iterable[Alias], found: Traces) -> Dictionary:
    words = {it: fold(f"{it.left} {it.right}").split() for it in aliases}
    lone = found.lone_words(word for own in words.values() for word in own)
    return Dictionary(
        it
        for it, own in words.items()
        if lone.isdisjoint(own) and not (found.show_in(it.left) or found.show_in(it.right))
    )


def _model(model: "Model", found: Traces) -> "Model":
    return replace(model, aliases=_aliases(model.aliases, found))


def _profile(profile: ColumnProfile, found: Traces) -> ColumnProfile:
    return replace(
        profile,
        placeholders=found.without(profile.placeholders),
        weak=found.without(profile.weak),
        real_words=found.without(profile.real_words),
        reason="".join(found.sentences([profile.reason])),
    )


def _rules(rules: Rules, found: Traces) -> Rules:
    common = {name: words.split() for name, words in rules.common_words.items()}
    lone = found.lone_words(word for words in common.values() for word in words)
    fitted, chosen = (
        {
            name: replace(it, sources=found.without(it.sources), reason=found.or_blank(it.reason))
            for name, it in own.items()
        }
        for own in (rules.fitted, rules.chosen)
    )
    words = {name: " ".join(it for it in own if it not in lone) for name, own in common.items()}
    return replace(rules, fitted=fitted, chosen=chosen, common_words=words)


def cleaned_table(fitted: "FittedTable", found: Traces) -> "FittedTable":
    return replace(
        fitted,
        profiles=tuple(_profile(it, found) for it in fitted.profiles),
        model=_model(fitted.model, found),
        rules=_rules(fitted.rules, found),
        reference=fitted.reference and (found.or_blank(fitted.reference) or None),
    )


def cleaned_mentions(matcher: "MentionMatcher", table: Records, found: Traces) -> "MentionMatcher":
    mentions = {it: matcher.mentions[it] for it in table.ids if it in matcher.mentions}
    made, others = (
        [
            (
                left,
                right,
                chance,
                found.or_blank(reason) or "the reason is forgotten" * bool(reason),
            )
            for left, right, chance, reason in joins
            if left in mentions and right in mentions
        ]
        for joins in (matcher.made, matcher.others)
    )
    return replace(matcher, mentions=mentions, made=made, others=others)


def _clean_settings(data: bytes, found: Traces) -> bytes:
    old = settings = Settings.from_json(data)
    for name, column in old.columns.items():
        if column.placeholders:
            settings = settings.with_column(name, placeholders=found.without(column.placeholders))
        if column.sources:
            sources = found.without(column.sources) or None
            rule = None if column.rule is Rule.PREFERRED_SOURCE and not sources else column.rule
            settings = settings.with_column(name, sources=sources, rule=rule)
    rejected = _aliases((Alias(*pair) for pair in old.rejected_aliases), found)
    settings = replace(
        settings,
        rejected_aliases=tuple(it for it in old.rejected_aliases if rejected.get(*it)),
        reference=old.reference and (found.or_blank(old.reference) or None),
    )
    return data if settings == old else settings.to_json().encode()


def _clean_model(data: bytes, found: Traces) -> bytes:
    from resolver.model import Model

    return _model(Model.from_json(data), found).to_json().encode()


def _clean_layout(data: bytes, found: Traces) -> bytes:
    layout = Layout(**json.loads(data))
    sources = layout.sources and found.without(layout.sources)
    return parts.pack_json(asdict(replace(layout, sources=sources)))


def _clean_run(data: bytes, found: Traces) -> bytes:
    run = json.loads(data)
    return parts.pack_json(run | {"notes": found.sentences(run.get("notes", ()))})


def _clean_profiles(data: bytes, found: Traces) -> bytes:
    profiles = map(ColumnProfile.from_dict, json.loads(data))
    return parts.pack_json([_profile(it, found).to_dict() for it in profiles])


def _clean_aliases(data: bytes, found: Traces) -> bytes:
    return pack_aliases(_aliases((Alias(*it) for it in json.loads(data)), found))


CLEANERS: dict[Key, Callable[[bytes, Traces], bytes]] = {
    Key.LAYOUT: _clean_layout,
    Key.NOTES: lambda data, found: parts.pack_json(found.sentences(json.loads(data))),
    Key.SETTINGS: _clean_settings,
    Key.PROFILES: _clean_profiles,
    Key.RULES: lambda data, found: _rules(Rules.from_json(data), found).to_json().encode(),
    Key.MODEL: _clean_model,
    Key.ADAPTED_MODEL: _clean_model,
    Key.ALIASES: _clean_aliases,
    Key.LEARNED_ALIASES: _clean_aliases,
    Key.RUN: _clean_run,
}
"""For each part that can hold a record's words, its stored value without the erased ones."""
