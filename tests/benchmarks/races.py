"""Times Thymus beside the fastest other tool for each job, in one run, and prints a Markdown table.

Thymus and WEKA are timed as whole processes, and the Python tools without their imports.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyagrum

import peers
from tables import Shape, as_arff

Words = list[str | Path]


@dataclass(frozen=True)
class Race:
    name: str
    peer_name: str
    peer: Callable[[], object]
    words: Words


def best_time(job: Callable[[], object]) -> float:
    """Of three runs, or of fewer once they have taken five seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def network_with_rows(folder: Path, seed: int) -> tuple[Path, Path]:
    """A random network of the size of ALARM, and 1,000 of its rows with a fifth of the cells missing."""
    pyagrum.initRandom(seed)
    network = pyagrum.randomBN(n=37, ratio_arc=1.25, domain_size=4)
    pyagrum.saveBN(network, str(folder / "network.bif"))
    rows, _ = pyagrum.generateSample(network, 1000, with_labels=True)
    rows.mask(np.random.default_rng(seed).random(rows.shape) < 0.2, "?").to_csv(folder / "rows.csv", index=False)
    return folder / "network.bif", folder / "rows.csv"


def races(folder: Path, seed: int, run: Callable[[Words], object]) -> Iterator[Race]:
    def table(shape: Shape) -> Path:
        return shape.write(folder, seed)

    def train(data: Path, spec: str) -> Words:
        return ["train", data, "--learner", spec, "-o", folder / "model.json"]

    def evaluate(data: Path, numeric: str) -> Words:
        return ["evaluate", data, "--learner", f"nb:numeric={numeric}"]

    classes = table(Shape(20_000, columns=16, classes=26))
    medium, million = table(Shape(50_000)), table(Shape(1_000_000))
    for name, data in ("26-classes", classes), ("500k", table(Shape(500_000))):
        for affinity in "acc", "cll":
            spec = f"aiswnb:numeric=width,bins=10,affinity={affinity},population=50,generations=50,patience=0"
            peer = partial(peers.immune_search, data, affinity)
            yield Race(f"immune-{affinity}-{name}", "NumPy", peer, train(data, spec))

    data = table(Shape(1_000_000, nominal_columns=10))
    yield Race("load-1m", "Polars", partial(pl.read_csv, data), ["describe", data])
    peer = partial(peers.gaussian_cross_validation, million)
    yield Race("gaussian-cv-1m", "scikit-learn", peer, evaluate(million, "gaussian"))

    for name, rows, flag in ("mdl", 50_000, "-D"), ("kernel", 10_000, "-K"):
        data = as_arff(table(Shape(rows)))
        peer = partial(peers.weka, "weka.classifiers.bayes.NaiveBayes", flag, "-o", "-v", "-t", data)
        yield Race(f"{name}-cv-{rows // 1000}k", "WEKA", peer, evaluate(data, name))
    data = as_arff(table(Shape(5000, columns=40, classes=3)))
    peer = partial(peers.weka, "weka.attributeSelection.ReliefFAttributeEval", "-i", data)
    yield Race("relieff-5k", "WEKA", peer, train(data, "refwnb"))

    boosting = train(medium, "adaboost:base=tree,base.depth=3,rounds=20")
    yield Race("adaboost-50k", "scikit-learn", partial(peers.adaboost, medium), boosting)
    network, data = network_with_rows(folder, seed)
    steps = ["--restarts=1", "--iterations=3", "--tolerance=0"]
    learning: Words = ["network", "learn", network, data, *steps, "-o", folder / "learned.bif"]
    yield Race("em-37-nodes", "pyAgrum", partial(peers.three_em_steps, network, data), learning)
    for name, data in ("26-classes", classes), ("50k", medium):
        yield Race(f"interaction-{name}", "Random forest", partial(peers.forest, data), train(data, "interaction"))

    data, output = table(Shape(20_000)), folder / "predicted.csv"
    run(train(data, "nb:numeric=gaussian"))
    peer = partial(peers.predict, peers.gaussian_model(data), million, output)
    yield Race("predict-1m", "scikit-learn", peer, ["predict", folder / "model.json", million, "-o", output])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thymus", type=Path)
    parser.add_argument("names", nargs="*", default=[""], help="only the races whose names start so")
    parser.add_argument("--seed", type=int, default=1, help="of the generated tables")
    options = parser.parse_args()

    def run(words: Words) -> None:
        subprocess.run([options.thymus, *words], capture_output=True, check=True)

    print("| Race | Thymus (s) | Peer | Peer (s) | Ratio |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for race in races(Path(scratch), options.seed, run):
            if race.name.startswith(tuple(options.names)):
                theirs, ours = best_time(race.peer), best_time(partial(run, race.words))
                print(f"| {race.name} | {ours:.2f} | {race.peer_name} | {theirs:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
