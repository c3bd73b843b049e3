"""Seeded tables for the benchmarks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

WORDS = ["none", "low", "fair", "good", "high", "full"]


@dataclass(frozen=True)
class Shape:
    """Each class has its own centre, and five hidden factors make the columns correlated."""

    rows: int
    columns: int = 30
    classes: int = 4
    nominal_columns: int = 0
    missing_share: float = 0
    first_column_labels: int = 0
    decimals: int = 4

    def write(self, folder: Path, seed: int) -> Path:
        """The table as a CSV file. One that is already in the folder is kept."""
        path = folder / ("-".join(map(str, [*vars(self).values(), seed])) + ".csv")
        if path.exists():
            return path
        random = np.random.default_rng(seed)
        centres = random.normal(0, 0.35, (self.classes, self.columns))
        loadings = random.normal(0, 0.5, (5, self.columns))
        draft = path.with_suffix(".part")
        with draft.open("wb") as file:
            for first in range(0, self.rows, 500_000):
                labels = random.integers(self.classes, size=min(500_000, self.rows - first))
                cells = centres[labels] + random.normal(size=(len(labels), 5)) @ loadings
                cells += random.normal(size=cells.shape)
                self._frame(cells, labels, random).write_csv(file, include_header=first == 0)
        return draft.rename(path)

    def _frame(self, cells: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> pl.DataFrame:
        columns = []
        for index, numbers in enumerate(cells.T):
            column = pl.Series(numbers.round(self.decimals))
            if index == 0 and self.first_column_labels:
                column = "v" + pl.Series(random.integers(self.first_column_labels, size=len(labels))).cast(str)
            elif index < self.nominal_columns:
                column = pl.Series(WORDS).gather(np.clip(numbers + 3, 0, 5).astype(int))
            if self.missing_share:
                column = column.scatter(np.flatnonzero(random.random(len(labels)) < self.missing_share), None)
            columns.append(column.alias(f"x{index}"))
        return pl.DataFrame([*columns, ("c" + pl.Series(labels).cast(str)).alias("class")])


def as_arff(table: Path) -> Path:
    """The same rows for WEKA. Every column but the class holds numbers."""
    frame = pl.read_csv(table)
    header = ["@relation table", *(f"@attribute {name} numeric" for name in frame.columns[:-1])]
    header += ["@attribute class {" + ",".join(frame["class"].unique().sort()) + "}", "@data", ""]
    path = table.with_suffix(".arff")
    path.write_text("\n".join(header) + frame.write_csv(include_header=False))
    return path
