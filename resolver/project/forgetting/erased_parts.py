"""Take the values that only erased records had out of the stored parts: settings, models, notes."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from resolver.aliases import Alias, Dictionary
from resolver.canonical import Rules
from resolver.project.forgetting.erased_values import ErasedValues
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.matching import pack_aliases
from resolver.project.store.rows import Layout
from resolver.settings import Rule, Settings
from resolver.tables.gold_marks import unmarked
from resolver.tables.normalising.folding import fold
from resolver.tables.profile import ColumnProfile
from resolver.tables.records import Records

if TYPE_CHECKING:
    from resolver.model import Model
    from resolver.pipeline.fitted_table import FittedTable
    from resolver.text.joining import Matcher as MentionMatcher


def _aliases(aliases: Iterable[Alias], found: ErasedValues) -> Dictionary:
    words = {it: fold(f"{it.left} {it.right}").split() for it in aliases}
    lone = found.lone_words(word for own in words.values() for word in own)
    return Dictionary(
        it
        for it, own in words.items()
        if lone.isdisjoint(own) and not (found.show_in(it.left) or found.show_in(it.right))
    )


def _model(model: "Model", found: ErasedValues) -> "Model":
    marks = unmarked(model.trained_on, found.gone, found.kept)
    return replace(model, aliases=_aliases(model.aliases, found), trained_on=marks)


def _profile(profile: ColumnProfile, found: ErasedValues) -> ColumnProfile:
    return replace(
        profile,
        placeholders=found.without(profile.placeholders),
        weak=found.without(profile.weak),
        real_words=found.without(profile.real_words),
        reason="".join(found.sentences([profile.reason])),
    )


def _rules(rules: Rules, found: ErasedValues) -> Rules:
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


def cleaned_table(fitted: "FittedTable", found: ErasedValues) -> "FittedTable":
    return replace(
        fitted,
        profiles=tuple(_profile(it, found) for it in fitted.profiles),
        model=_model(fitted.model, found),
        reference=fitted.reference and (found.or_blank(fitted.reference) or None),
    )


def cleaned_mentions(
    matcher: "MentionMatcher", table: Records, found: ErasedValues
) -> "MentionMatcher":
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
    parted = {
        it: found.or_blank(reason) or "the reason is forgotten"
        for it, reason in matcher.parted.items()
        if it in mentions
    }
    return replace(matcher, mentions=mentions, made=made, others=others, parted=parted)


def _clean_settings(data: bytes, found: ErasedValues) -> bytes:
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


def _clean_model(data: bytes, found: ErasedValues) -> bytes:
    from resolver.model import Model

    return _model(Model.from_json(data), found).to_json().encode()


def _clean_layout(data: bytes, found: ErasedValues) -> bytes:
    layout = Layout(**json.loads(data))
    sources = layout.sources and found.without(layout.sources)
    return parts.pack_json(asdict(replace(layout, sources=sources)))


def _clean_run(data: bytes, found: ErasedValues) -> bytes:
    run = json.loads(data)
    return parts.pack_json(run | {"notes": found.sentences(run.get("notes", ()))})


def _clean_profiles(data: bytes, found: ErasedValues) -> bytes:
    profiles = map(ColumnProfile.from_dict, json.loads(data))
    return parts.pack_json([_profile(it, found).to_dict() for it in profiles])


def _clean_aliases(data: bytes, found: ErasedValues) -> bytes:
    return pack_aliases(_aliases((Alias(*it) for it in json.loads(data)), found))


CLEANERS: dict[Key, Callable[[bytes, ErasedValues], bytes]] = {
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
