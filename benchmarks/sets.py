"""The public record sets, and what other tools score on them (docs/accuracy.md has the origins)."""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from resolver.core.arrays import Ints
from resolver.model import Model
from resolver.model.pretrained import Pretrained
from resolver.settings import Settings
from resolver.tables.gold import gold_labels, read_gold
from resolver.tables.reading import read_table
from resolver.tables.records import Records

HELD_OUT = Path(__file__).parent / "held_out"
FOLDS = (1, 2, 3)
SEEDS = tuple(it for it in range(3) if (HELD_OUT / f"seed_{it}_without_fold_1.json").exists())
"""The seeds for which held-out weights have been fitted."""


@dataclass(frozen=True)
class PublicSet:
    name: str
    kind: str
    """Fitting weighs kinds of table, not tables."""
    fold: int
    """The held-out weights that never saw this set. Related sets are in one fold."""
    best_peer: float | None = None
    one_per_source: bool = False
    dedupe: float | None = None
    group: str = "records"
    reference: str | None = None
    party: tuple[str, ...] = ()
    """The columns of a ledger that name its entity."""

    def folder(self, data: Path) -> Path:
        return data / self.group / self.name

    def load(self, data: Path) -> tuple[Records, Ints]:
        """The records, and each one's gold entity."""
        table = read_table(self.folder(data) / "records.csv")
        records = Records.from_table(
            table, "record_id", "source" if "source" in table.frame else None
        )
        gold = read_gold(self.folder(data) / "gold.csv")
        return records, gold_labels(gold, records.ids, self.name)

    @property
    def settings(self) -> Settings:
        return Settings(
            one_per_source=self.one_per_source, reference=self.reference, only=self.party
        )

    def model(self, seed: int = 0) -> Model:
        """A default model that never saw this set."""
        return _held_out(self.fold, seed)


def weights_path(fold: int, seed: int) -> Path:
    return HELD_OUT / f"seed_{seed}_without_fold_{fold}.json"


@cache
def _held_out(fold: int, seed: int) -> Model:
    text = weights_path(fold, seed).read_text("utf-8")
    return Model(prior=Pretrained.from_dict(json.loads(text)))


TWELVE = (
    PublicSet("cora_134", "citations", 2, 87.5, dedupe=92.8),
    PublicSet("chicago_childcare", "places", 1, 88.3, dedupe=93.7),
    PublicSet("restaurants", "places", 2, 97.8, one_per_source=True, dedupe=98.7),
    PublicSet("dblp_acm", "citations", 3, 98.2, one_per_source=True),
    PublicSet("abt_buy", "catalogues", 1, 87.4, one_per_source=True),
    PublicSet("amazon_google", "catalogues", 2, 43.3, one_per_source=True),
    PublicSet("musicbrainz_20k", "works", 2, 99.2, one_per_source=True),
    PublicSet("park_names", "names", 1, 95.5, one_per_source=True),
    PublicSet("affiliations", "names", 3, 54.4),
    PublicSet("febrl3", "people", 1, 100.0),
    PublicSet("historical_50k", "people", 2, 84.1),
    PublicSet("rldata10000", "people", 3, 96.4),
)
TEN = (
    PublicSet("review_cytology_screening", "citations", 1, 99.2),
    PublicSet("review_haematology", "citations", 3, 90.0),
    PublicSet("review_respiratory", "citations", 1, 96.1),
    PublicSet("offers_cameras", "offers", 1, 30.2),
    PublicSet("shopee", "offers", 3, 49.1),
    PublicSet("bird_names", "names", 2, 96.2),
    PublicSet("patentsview_inventors", "people", 1, 84.1),
    PublicSet("imdb_tmdb", "works", 3, 74.3, one_per_source=True),
    PublicSet("imdb_dbpedia", "works", 3, 50.0, one_per_source=True),
    PublicSet("transactions", "payments", 2, 71.2, one_per_source=True),
)
SETS = TWELVE + TEN
# Lists that share titles are in one fold.
_LOOKUPS = {
    1: "amphibian artificial_satellite device drug enzyme galaxy historic_building natural_event "
    "reptile shopping_mall sport_facility stadium venue",
    2: "basketball_team football_league_season football_match motorsport_season "
    "national_football_league_season ncaateam_season race rugby_league soccer_club_season "
    "soccer_league soccer_tournament sports_league tennis_tournament tournament",
    3: "artwork case christian_bishop clerical_administrative_region country ethnic_group "
    "given_name legislature member_of_parliament monarch noble television_station",
}
LOOKUPS = tuple(
    PublicSet(name, "lookups", fold, group="lookups", reference="reference")
    for fold, names in _LOOKUPS.items()
    for name in names.split()
)
_more = partial(PublicSet, group="more")
MORE = (
    _more("airports_us", "places", 2, 99.6, one_per_source=True),
    _more("anime_titles", "names", 1, 20.8),
    _more("artists_aliases", "people", 3, 40.8),
    _more("artists_museums", "people", 3, 98.6),
    _more("companies_listed", "lists", 1, 77.1, reference="sec"),
    _more("firms_japan_1950s", "places", 2, 20.0, one_per_source=True),
    _more("footballers_providers", "people", 2, 99.2, one_per_source=True),
    _more("footballers_seasons", "people", 2, 96.8, one_per_source=True),
    _more("journal_abbr_lifescience", "lists", 3, 54.0, reference="reference"),
    _more("journals_invoiced", "names", 3, 65.6),
    _more("legislators", "people", 1, 98.2, one_per_source=True),
    _more("power_plants_europe", "places", 1, 70.5, one_per_source=True),
    _more("power_plants_world", "places", 1, 55.3, one_per_source=True),
    _more("sanctions_organisations", "lists", 2, 25.5, reference="primary"),
    _more("sanctions_un", "lists", 2, 26.7, reference="primary"),
    _more("screening_un", "lists", 2, 54.7, reference="reference"),
    _more("script_regions_across", "names", 3, 0.0, one_per_source=True),
    _more("script_regions_cyrillic", "names", 3, 67.1, one_per_source=True),
)
_DISTINCT = {
    ("events", 1): "flights painting_episodes transit_days",
    ("events", 2): "earthquakes taxi_trips weather_days",
    ("events", 3): "basketball_games football_matches goals_brazil international_matches "
    "matches_brazil",
    ("things", 1): "bank_branches_japan lego_sets postcodes power_plants_brazil shipwrecks",
    ("things", 2): "airports courses districts_saudi school_districts volcanoes",
    ("things", 3): "chemicals cities_russia films metro_stations_paris townships_china",
}
DISTINCT = tuple(
    PublicSet(name, kind, fold, group="distinct")
    for (kind, fold), names in _DISTINCT.items()
    for name in names.split()
)
_ledger = partial(PublicSet, kind="parties", group="ledgers")
LEDGERS = (
    _ledger("baseball_salaries", fold=1, party=("player",)),
    _ledger("committee_gifts", fold=1, party=("recipient", "city", "state", "zip")),
    _ledger("football_seasons", fold=2, party=("first_name", "second_name")),
    _ledger("journal_fees_jisc", fold=3, party=("Journal",)),
    _ledger("journal_fees_wellcome", fold=3, party=("Journal title",)),
    _ledger("liquor_sales", fold=2, party=("store_name", "city", "zip_code")),
    _ledger("senate_expenses_brazil", fold=2, party=("FORNECEDOR",)),
)
EVERY = SETS + LOOKUPS + MORE + DISTINCT + LEDGERS
