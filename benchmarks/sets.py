"""The public record sets, and what other tools score on them (docs/accuracy.md has the origins)."""

import json
from dataclasses import dataclass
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


@dataclass(frozen=True)
class PublicSet:
    name: str
    kind: str
    """Fitting weighs kinds of table, not tables."""
    fold: int
    """The held-out weights that never saw this set."""
    best_peer: float | None = None
    one_per_source: bool = False
    dedupe: float | None = None

    @property
    def is_lookup(self) -> bool:
        return self.kind == "lookups"

    def folder(self, data: Path) -> Path:
        return data / ("lookups" if self.is_lookup else "records") / self.name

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
        reference = "reference" if self.is_lookup else None
        return Settings(one_per_source=self.one_per_source, reference=reference)

    def model(self) -> Model:
        """A default model that never saw this set."""
        path = HELD_OUT / f"without_fold_{self.fold}.json"
        return Model(prior=Pretrained.from_dict(json.loads(path.read_text("utf-8"))))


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
    PublicSet(name, "lookups", fold) for fold, names in _LOOKUPS.items() for name in names.split()
)
