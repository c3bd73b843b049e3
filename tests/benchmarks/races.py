"""Thymus beside other tools that do the same job, in one run."""

import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
import pyagrum

import peers
from tables import Shape, as_arff

Words = list[str | Path]
FOREST = "scikit-learn, forest of 100 trees"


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


def network_rows(folder: Path, seed: int) -> Path:
    pyagrum.initRandom(seed)
    rows, _ = pyagrum.generateSample(pyagrum.randomBN(n=37, ratio_arc=1.25, domain_size=4), 50_000, with_labels=True)
    ("s" + rows.astype(str)).to_csv(folder / "network.csv", index=False)
    return folder / "network.csv"


def races(letter: Path, folder: Path, seed: int, run: Callable[[Words], object]) -> Iterator[Race]:
    def table(rows: int, nominal_columns: int = 0) -> Path:
        return Shape(rows, nominal_columns=nominal_columns).write(folder, seed)

    def train(data: Path, spec: str) -> Words:
        return ["train", data, "--learner", spec, "-o", folder / "model.json"]

    data = table(100_000)
    peer: Callable[[], object] = partial(peers.boosted_cross_validation, data)
    yield Race("Train and compare, 100,000 rows", "LightGBM, one cross-validation", peer, ["evaluate", data])

    data = folder / "letter.csv"
    run(["prepare", letter, "-o", data])
    yield Race("`interaction`, Letter", FOREST, partial(peers.forest, data), train(data, "interaction"))
    for affinity in "acc", "cll":
        spec = f"aiswnb:numeric=width,bins=10,affinity={affinity},population=50,generations=50,patience=0"
        name = f"`aiswnb:affinity={affinity}`, 50 antibodies for 50 generations, Letter"
        yield Race(name, "NumPy matrix products", partial(peers.immune_search, data, affinity), train(data, spec))

    data = table(200_000)
    peer = partial(peers.boosted_trees, data)
    yield Race("`interaction`, 200,000 rows", "LightGBM", peer, train(data, "interaction"))
    data = table(50_000)
    yield Race("`adaboost`, 50,000 rows", FOREST, partial(peers.forest, data), train(data, "adaboost"))
    data = as_arff(data)
    peer = partial(peers.weka, "weka.classifiers.bayes.NaiveBayes", "-D", "-o", "-v", "-t", data)
    words: Words = ["evaluate", data, "--learner", "nb:numeric=mdl"]
    yield Race("`nb:numeric=mdl`, 10 folds, 50,000 rows", "WEKA", peer, words)
    data = table(1_000_000)
    peer = partial(peers.gaussian_cross_validation, data)
    yield Race("`nb`, 10 folds, a million rows", "scikit-learn", peer, ["evaluate", data, "--learner", "nb"])

    run(train(table(20_000), "nb"))
    output = folder / "out.csv"
    peer = partial(peers.predict, peers.gaussian_model(table(20_000)), data, output)
    words = ["predict", folder / "model.json", data, "-o", output]
    yield Race("`predict` with `nb`, a million rows", "scikit-learn", peer, words)

    data = network_rows(folder, seed)
    words = ["network", "structure", data, "-o", folder / "found.bif"]
    yield Race("`network structure`, 37 nodes, 50,000 rows", "pyAgrum", partial(peers.hill_climbing, data), words)

    data = table(1_000_000, nominal_columns=10)
    yield Race("Read CSV, a million rows", "Polars", partial(pl.read_csv, data), ["describe", data])
    data, book = table(100_000, nominal_columns=10), folder / "peer.xlsx"
    words = ["prepare", data, "-o", folder / "out.xlsx"]
    yield Race("Write XLSX, 100,000 rows", "XlsxWriter", partial(peers.workbook, data, book), words)
    yield Race("Read XLSX, 100,000 rows", "calamine", partial(pl.read_excel, book), ["describe", book])


def race_table(thymus: Path, letter: Path, folder: Path, seed: int) -> Iterator[str]:
    def run(words: Words) -> None:
        subprocess.run([thymus, *words], capture_output=True, check=True)

    yield "| Job | Thymus (s) | Other tool | Other tool (s) | Ratio |"
    yield "|---|--:|---|--:|--:|"
    for race in races(letter, folder, seed, run):
        theirs, ours = best_time(race.peer), best_time(partial(run, race.words))
        yield f"| {race.name} | {ours:.2f} | {race.peer_name} | {theirs:.2f} | {theirs / ours:.1f} |"
