"""Measures the tables of docs/performance.md and writes them into it. Run it on an idle machine."""

import argparse
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from peers import CORES
from races import race_table
from shapes import SHAPES, shape_table

PAGE = Path(__file__).resolve().parents[2] / "docs/performance.md"
SHOWN_SHAPES = {
    "150 × 4": "small",
    "200 × 10,000": "wide",
    "20,000 × 30, 100 classes": "classes",
    "100,000 × 30": "100k",
    "1,000,000 × 30": "1m",
}
SHOWN_JOBS = {
    "`describe`": "describe DATA",
    "Train and compare": "evaluate DATA --project run.thymus",
    "`train` with `nb`": "train DATA --learner nb -o model.json",
    "`train` with `aiswnb`": "train DATA --learner aiswnb -o model.json",
    "`train` with `interaction`": "train DATA --learner interaction -o model.json",
    "`predict` with that model": "predict model.json DATA -o out.csv",
}


def machine() -> str:
    processor = Path("/proc/cpuinfo").read_text()
    name = re.findall(r"model name\s*: (.*)", processor) or ["processor"]
    vectors = " with AVX-512" if "avx512bw" in processor else " with AVX2" if "avx2" in processor else ""
    return f"Measured on {CORES} cores ({name[0]}{vectors})."


def replace_part(name: str, lines: Iterable[str]) -> None:
    shown = []
    for line in lines:
        print(line, flush=True)
        shown.append(line)
    before, opening, rest = PAGE.read_text().partition(f"<!-- {name} -->")
    PAGE.write_text(before + opening + "\n\n" + "\n".join(shown) + "\n\n" + rest[rest.index("<!-- end -->") :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thymus", type=Path)
    parser.add_argument("letter", type=Path, help="the UCI Letter Recognition set, with a last column named class")
    parser.add_argument("--seed", type=int, default=1, help="of the generated tables")
    options = parser.parse_args()
    thymus = options.thymus.resolve()

    replace_part("machine", [machine()])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tables = {title: SHAPES[name].write(folder, options.seed) for title, name in SHOWN_SHAPES.items()}
        replace_part("sizes", shape_table(thymus, SHOWN_JOBS, tables, limit=600))
        replace_part("races", race_table(thymus, options.letter, folder, options.seed))


if __name__ == "__main__":
    main()
