"""The same jobs as other tools do them, each from reading the file to the result, on all cores."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pyagrum
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_limits

CORES = len(os.sched_getaffinity(0))
WEKA = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")


def cells_and_classes(table: Path) -> tuple[np.ndarray, np.ndarray]:
    frame = pl.read_csv(table)
    classes = frame["class"].rank("dense").to_numpy().astype(int) - 1
    return frame.drop("class").to_numpy(order="c").astype(float, copy=False), classes


def margin_blocks(cells: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    """Each class's evidence less that of the row's own, as [class, row, term], in blocks that fit the cache."""
    count, width = classes.max() + 1, cells.shape[1]
    bins = np.minimum(10 * (cells - cells.min(0)) / np.ptp(cells, axis=0), 9).astype(int)
    counts = 1 + np.array([np.bincount(10 * classes + column, minlength=10 * count) for column in bins.T])
    counts = counts.reshape(width, count, 10).swapaxes(0, 1)
    evidence = np.log(counts / counts.sum(2, keepdims=True), dtype="f4")
    prior = np.log(np.bincount(classes) / len(classes), dtype="f4")
    blocks = []
    for first in range(0, len(classes), 4096 // count):
        rows = slice(first, first + 4096 // count)
        own = classes[rows]
        terms = np.empty((count, len(own), width + 1), "f4")
        terms[..., :width] = evidence[:, np.arange(width), bins[rows]]
        terms[..., width] = prior[:, None]
        blocks.append(terms - terms[own, np.arange(len(own))])
    return blocks


def immune_search(table: Path, affinity: str) -> None:
    """50 antibodies for 50 generations, as single-precision matrix products."""
    blocks = margin_blocks(*cells_and_classes(table))
    random = np.random.default_rng(0)

    def score(share: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
        total = np.zeros(50)
        for block in share:
            margins = (block.reshape(-1, len(weights)) @ weights).reshape(len(block), -1, 50)
            if affinity == "acc":
                total += (margins.max(0) <= 0).sum(0)
            else:
                odds = np.exp(np.minimum(margins, 80, out=margins), out=margins)
                total -= np.log(odds.sum(0)).sum(0)
        return total

    with threadpool_limits(1), ThreadPoolExecutor(CORES) as pool:

        def affinities(antibodies: np.ndarray) -> np.ndarray:
            weights = np.vstack([antibodies.T, np.ones(50)]).astype("f4")
            return np.sum(list(pool.map(lambda core: score(blocks[core::CORES], weights), range(CORES))), axis=0)

        population = random.random((50, blocks[0].shape[2] - 1))
        fitness = affinities(population)
        for _ in range(50):
            steps = random.normal(0, 0.5, population.shape) * (population[fitness.argmax()] - population)
            mutants = np.clip(population + steps, 0, 1)
            trial = affinities(mutants)
            population = np.where((trial > fitness)[:, None], mutants, population)
            fitness = np.maximum(trial, fitness)


def gaussian_cross_validation(table: Path) -> None:
    cells, classes = cells_and_classes(table)
    chances = np.empty((len(classes), classes.max() + 1))

    def fold(rows: tuple[np.ndarray, np.ndarray]) -> None:
        training, test = rows
        chances[test] = GaussianNB().fit(cells[training], classes[training]).predict_proba(cells[test])

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(fold, StratifiedKFold(10).split(cells, classes)))
    roc_auc_score(classes, chances, multi_class="ovr", average="weighted")


def gaussian_model(table: Path) -> GaussianNB:
    return GaussianNB().fit(*cells_and_classes(table))


def predict(model: GaussianNB, table: Path, output: Path) -> None:
    frame = pl.read_csv(table)
    chances = model.predict_proba(frame.drop("class").to_numpy(order="c"))
    frame.hstack(pl.DataFrame(chances)).with_columns(predicted=chances.argmax(1)).write_csv(output)


def boosted_trees(table: Path) -> None:
    LGBMClassifier(n_jobs=CORES, verbose=-1).fit(*cells_and_classes(table))


def boosted_cross_validation(table: Path) -> None:
    model = LGBMClassifier(n_jobs=CORES, verbose=-1)
    cross_val_predict(model, *cells_and_classes(table), cv=10, method="predict_proba")


def forest(table: Path) -> None:
    RandomForestClassifier(100, n_jobs=CORES).fit(*cells_and_classes(table))


def weka(*words: str | Path) -> None:
    done = subprocess.run(["java", "-Xmx8g", "-cp", WEKA, *words], capture_output=True, text=True, check=True)
    # WEKA reports a failure on standard error, and still exits with 0.
    if not done.stdout:
        raise RuntimeError(done.stderr)


def workbook(table: Path, output: Path) -> None:
    pl.read_csv(table).write_excel(output)


def hill_climbing(table: Path) -> None:
    learner = pyagrum.BNLearner(str(table))
    learner.setNumberOfThreads(CORES)
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useSmoothingPrior(1)
    learner.learnBN()
