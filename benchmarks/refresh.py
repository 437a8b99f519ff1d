"""How well and how fast a project follows its table's next edition, and answers look-ups.

python -m benchmarks.refresh --data DIR     accuracy on historical_50k, with held-out weights
python -m benchmarks.refresh --table DIR    speed on any folder with records.csv
"""

import argparse
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks import sets, workspace
from benchmarks.workspace import ID, Stopwatch
from resolver import cli
from resolver.metrics import evaluate
from resolver.model import Model
from resolver.project import Project
from resolver.tables.gold import read_gold
from resolver.tables.reading import read_table

SHARE, REFRESHED_ROWS, LOOK_UPS = 0.02, 1000, 100


@dataclass(frozen=True)
class Editions:
    """`origin` gives, for each id of the later table, the id whose gold entity it has."""

    earlier: pd.DataFrame
    later: pd.DataFrame
    untouched: list[str]
    origin: "pd.Series[str]"


def editions(frame: pd.DataFrame, each: int) -> Editions:
    """`each` rows are added, changed and removed. Half of the changed ones lose a character of a
    cell, and the others take all the cells of a row that neither table has."""
    draw, half = np.random.default_rng(0), each // 2
    added, removed, mistyped, replaced, donors, untouched = np.split(
        draw.permutation(len(frame)), np.cumsum([each, each, each - half, half, half])
    )
    later, origin = frame.copy(), frame[ID].to_numpy(object, copy=True)
    origin[replaced] = origin[donors]
    columns = frame.columns.drop(ID)
    filled = (frame[columns].iloc[mistyped] != "").to_numpy()
    chosen = (draw.random(filled.shape) * filled).argmax(axis=1)
    for at, name in enumerate(columns):
        cells = frame[name].to_numpy(object, copy=True)
        cells[replaced] = cells[donors]
        for row in mistyped[chosen == at]:
            cut = draw.integers(max(len(cells[row]), 1))
            cells[row] = cells[row][:cut] + cells[row][cut + 1 :]
        later[name] = pd.array(cells, dtype="str")
    return Editions(
        frame.drop(index=[*added, *donors]),
        later.drop(index=[*removed, *donors]),
        frame[ID].iloc[untouched].tolist(),
        pd.Series(origin, index=frame[ID]).drop(frame[ID].iloc[[*removed, *donors]]),
    )


def by_record(clusters: pd.DataFrame) -> "pd.Series[str]":
    return clusters.set_index(ID)["entity_id"]


def pairwise_f1(project: Project, gold: "pd.Series[str]") -> float:
    return 100 * evaluate(by_record(project.clusters()), gold).pairwise.f1


def by_command(table: pd.DataFrame, previous: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """The clusters of `resolver resolve --previous`."""
    later, earlier = folder / "later.csv", folder / "earlier.csv"
    table.to_csv(later, index=False)
    previous.to_csv(earlier, index=False)
    arguments = ["resolve", later, "--id", ID, "--previous", earlier, "--out", folder]
    cli.commands(list(map(str, arguments)), standalone_mode=False)
    return read_table(folder / "clusters.csv").frame


def refreshing(frame: pd.DataFrame, gold: "pd.Series[str]", folder: Path) -> None:
    tables = editions(frame, round(SHARE * len(frame)))
    truth = tables.origin.map(gold)
    project = Project.create(folder / "refreshed.curator", tables.earlier, id=ID)
    project.resolve()
    before = project.clusters()

    def kept(clusters: pd.DataFrame) -> float:
        one, other = (by_record(it)[tables.untouched] for it in (before, clusters))
        return float(100 * (one == other).mean())

    print("refresh:", project.refresh(tables.later).records_sentence)
    whole = by_command(tables.later, before, folder)
    print(
        f"pairwise F1: {pairwise_f1(project, truth):.1f} refreshed, "
        f"{100 * evaluate(by_record(whole), truth).pairwise.f1:.1f} resolved whole\n"
        f"untouched records that keep their entity id: {kept(project.clusters()):.1f} % refreshed, "
        f"{kept(whole):.1f} % with previous",
        flush=True,
    )


def looking_up(frame: pd.DataFrame, gold: "pd.Series[str]", folder: Path) -> None:
    cut, timed = len(frame) * 9 // 10, Stopwatch()
    project = Project.create(folder / "matched.curator", frame[:cut], id=ID)
    project.resolve()
    known = project.clusters()["entity_id"]
    found = timed(f"match {len(frame) - cut:,} rows", project.match, frame[cut:])
    alone = pd.concat(project.match(frame[cut + it : cut + it + 1]) for it in range(LOOK_UPS))
    equal = (alone.to_numpy() == found[:LOOK_UPS].to_numpy()).all(axis=1).sum()
    timed("add them", project.add, frame[cut:])
    added = by_record(project.clusters())[found[ID]]
    agreeing = (added.where(added.isin(known), "") == by_record(found)).mean()
    placed = pairwise_f1(project, gold)
    project.resolve()
    print(
        f"last tenth: match names the entity that add chose for {100 * agreeing:.1f} %; "
        f"{equal} of {LOOK_UPS} rows get the same answer alone; "
        f"pairwise F1 {placed:.1f} added, {pairwise_f1(project, gold):.1f} resolved whole"
    )
    timed.report()


def _restarted(path: Path, later: pd.DataFrame, rows: pd.DataFrame) -> Stopwatch:
    timed, project = Stopwatch(), Project.open(path)
    changes = timed("refresh", project.refresh, later)
    print(changes.records_sentence)
    timed("match one row, the first time", project.match, rows[:1])
    for at in range(1, len(rows)):
        timed("match one row", project.match, rows[at : at + 1])
    timed("remove one record", project.remove, [later[ID].iloc[0]])
    timed("undo, and the next page", workspace.undo, project)
    timed("forget", project.forget)
    return timed


def speed(frame: pd.DataFrame, folder: Path) -> None:
    """The timings of `benchmarks/workspace.py`, and on the same project those of a refresh."""
    held = min(workspace.BATCH, len(frame) // 10)
    tables = editions(frame[:-held], min(REFRESHED_ROWS // 3 + 1, len(frame) // 50))
    path = workspace.timings(pd.concat([tables.earlier, frame[-held:]]), folder)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as restarted:
        restarted.submit(_restarted, path, tables.later, frame[-LOOK_UPS:]).result().report()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--data", type=Path, help="the folder of public data")
    where.add_argument("--table", type=Path, help="a folder with records.csv")
    parser.add_argument("--only", choices=["refresh", "match"])
    options = parser.parse_args()
    public = next(it for it in sets.SETS if it.name == "historical_50k")
    table = options.table or public.folder(options.data)
    frame = read_table(table / "records.csv").frame
    with tempfile.TemporaryDirectory() as folder:
        if options.table:
            speed(frame.sample(frac=1, random_state=0, ignore_index=True), Path(folder))
            return
        # A model file holds no pretrained weights, so a project cannot be given held-out ones.
        with patch.object(Model, "default", public.model):
            for name, measure in (("refresh", refreshing), ("match", looking_up)):
                if options.only in (None, name):
                    measure(frame, read_gold(table / "gold.csv"), Path(folder))


if __name__ == "__main__":
    main()
