"""People in GUM on gold mentions: the three systems side by side, as in the paper's table 6."""

import time
from pathlib import Path

import numpy as np

from resolver.clustering.system import System
from resolver.metrics import Scores, score
from resolver.text.parsing import Parser
from resolver.text.people import PeopleModel
from resolver.text.people.resolving import cluster
from resolver.text.people.training import labelled
from resolver.text.reading.files import parse_sources, read_documents

METRICS = ("bcubed", "pairwise", "muc")
RESAMPLES = 1000


def bcubed_gain(scores: list[Scores], baseline: list[Scores]) -> str:
    """The difference in B-cubed F1, with a 95 % interval from resampling documents in pairs."""

    def difference(documents: np.ndarray) -> float:
        ours, theirs = (sum((one[n] for n in documents), Scores()) for one in (scores, baseline))
        return 100 * (ours.bcubed.f1 - theirs.bcubed.f1)

    drawn = np.random.default_rng(0).integers(len(scores), size=(RESAMPLES, len(scores)))
    low, high = np.percentile([difference(documents) for documents in drawn], [2.5, 97.5])
    return f"{difference(np.arange(len(scores))):+.1f} [{low:+.1f}, {high:+.1f}]"


def report(data: Path, cache: Path) -> None:
    files = sorted((data / "text" / "gum" / "dev").glob("*.conllu"))
    sources = [source for file in files for source in read_documents(file)]
    documents = parse_sources(sources, Parser(cache=cache, processes=None))
    examples = [labelled(*one) for one in zip(sources, documents, strict=True)]
    model = PeopleModel.default()
    rows, seconds = {}, {}
    for system in System:
        start, chosen = time.process_time(), model.with_system(system)
        rows[str(system)] = [score(cluster(people, chosen), gold) for people, gold in examples]
        seconds[system] = time.process_time() - start
    rows["the sieve alone"] = [score(people.sieve_chain, gold) for people, gold in examples]

    mentions = sum(len(gold) for _, gold in examples)
    print(f"People in GUM dev ({len(examples)} documents, {mentions:,} gold mentions)")
    headings = "".join(f"{metric + ' P/R/F1':>18}" for metric in METRICS)
    print(f"  {'':16}{headings}  B-cubed F1 over mention-only [95 % interval]")
    for name, scores in rows.items():
        tallies = (getattr(sum(scores, Scores()), metric) for metric in METRICS)
        cells = (f"{t.precision:.1%}/{t.recall:.1%}/{t.f1:.1%}".replace("%", "") for t in tallies)
        gain = bcubed_gain(scores, rows[System.MENTION_ONLY])
        print(f"  {name:16}{''.join(f'{cell:>18}' for cell in cells)}  {gain}")
    print(f"  Edit costs {model.costs}; joint: {mentions / seconds[System.JOINT]:,.0f} mentions/s")
