"""Kill a curating process at random moments, and check that the project lost nothing.

python benchmarks/kills.py [--kills 200] [--rows 100]
"""

import argparse
import hashlib
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

from resolver.errors import ResolverError
from resolver.project import Project, opening
from resolver.project.store import database
from resolver.samples import people

ACTIONS = ("split", "merge", "answer", "pin", "confirm", "undo", "redo", "add", "resolve")


@dataclass
class Outcome:
    acknowledged: int = 0
    in_writing: int = 0
    interrupted: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def fingerprint(project: Project) -> str:
    summary = project.summary()
    facts = (summary.undo, summary.confirmed, summary.answers, project.browse("pinned").total)
    return hashlib.sha256(project.export_bytes("clusters") + repr(facts).encode()).hexdigest()


def act(project: Project, action: str, left: str, right: str) -> None:
    if action == "split":
        project.split([left], replace=True)
    elif action == "merge":
        project.merge([project.entity_of(left), project.entity_of(right)], replace=True)
    elif action == "answer":
        project.answer(left, right, left < right, replace=True)
    elif action == "pin":
        project.pin(project.entity_of(left), project.summary().attributes[0], "pinned")
    elif action == "confirm":
        project.confirm(project.entity_of(left))
    elif action == "add":
        project.add(project.records([left]).values.assign(record_id=f"new {project.revision}"))
    else:
        getattr(project, action)()


def curate(path: Path, seed: int, parent: Connection) -> None:
    """Act until killed. Each action is announced, then acknowledged with the state that it left."""
    project, draw = Project.open(path), random.Random(seed)
    ids = project.head(20)["record_id"].tolist()
    for action in chain(["pin"], iter(lambda: draw.choice(ACTIONS), None)):
        parent.send(action)
        began = time.perf_counter()
        act(project, action, *draw.sample(ids, 2))
        seconds = time.perf_counter() - began
        parent.send((project.revision, fingerprint(project), seconds))


def fault(path: Path, revision: int, expected: str) -> str | None:
    """What is wrong. One step may have been stored and not yet acknowledged, but only whole."""
    try:
        opening.check_whole(path)
        project = Project.open(path)
        if project.revision == revision + 1:
            project.redo() if project.log(0, 1)["action"][0] == "undo" else project.undo()
        elif project.revision != revision:
            return f"revision {project.revision} where {revision} was acknowledged"
        return None if fingerprint(project) == expected else "not the acknowledged state"
    except ResolverError as error:
        return str(error)


def survive(folder: Path, kills: int, rows: int, seed: int = 0) -> Outcome:
    project = Project.create(folder / "killed.curator", people(rows, seed).records, id="record_id")
    project.resolve()
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = get_context("forkserver") if can_fork else get_context("spawn")
    multiprocessing.set_forkserver_preload(["resolver.project", "resolver.pipeline"])
    outcome, draw = Outcome(), random.Random(seed)
    durations: dict[str, float] = {}
    for kill in range(kills):
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=curate, args=(project.path, kill, sender))
        child.start()
        sender.close()
        # Anywhere within the second action, going by how long its kind took before.
        heard = [receiver.recv() for _ in range(3)]
        if heard[-1] not in durations:
            heard += [receiver.recv()]
        time.sleep(draw.uniform(0, 1.1) * durations.get(heard[2], 0))
        child.kill()
        child.join()
        with receiver, suppress(EOFError):
            while True:
                heard.append(receiver.recv())
        acknowledged = heard[1::2]
        durations.update(zip(heard[::2], (it[2] for it in acknowledged), strict=False))
        log = database.companions(project.path)[0]
        outcome.in_writing += log.exists() and log.stat().st_size > 0
        outcome.acknowledged += len(acknowledged)
        outcome.interrupted[heard[::2][-1]] += 1
        if child.exitcode == 1:
            outcome.faults.append(f"kill {kill}: the process had failed by itself")
        if found := fault(project.path, *acknowledged[-1][:2]):
            outcome.faults.append(f"kill {kill}: {found}")
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--rows", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcome = survive(Path(folder), options.kills, options.rows)
    print(f"{options.kills} kills, {outcome.acknowledged} acknowledged actions")
    print("killed during:", ", ".join(f"{it} {n}" for it, n in outcome.interrupted.most_common()))
    print(f"{outcome.in_writing} kills left a write-ahead log to recover")
    print(*outcome.faults, f"{len(outcome.faults)} faults", sep="\n")
    sys.exit(bool(outcome.faults))


if __name__ == "__main__":
    main()
