"""Times every learner, affinity, filter and export on tables of awkward shapes.

Prints a Markdown table of the seconds and peak megabytes of each whole process. Needs GNU time.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tables import Shape

SHAPES = {
    "small": Shape(150, columns=4, classes=3),
    "wide": Shape(200, columns=10_000, classes=2),
    "classes": Shape(20_000, classes=100),
    "nominal": Shape(100_000, nominal_columns=30),
    "missing": Shape(100_000, missing_share=0.5),
    "values": Shape(200_000, columns=10, classes=2, first_column_labels=50_000),
    "100k": Shape(100_000),
    "1m": Shape(1_000_000),
    "10m": Shape(10_000_000),
}
VARIANTS = ["nb:numeric=kernel", "nb:numeric=mdl", "aiswnb:affinity=acc", "aiswnb:affinity=auc", "aiswnb:preset=paper"]
FILTERS = [
    "rare",
    *(f"impute:method={method}" for method in ("mean", "median", "em", "own")),
    *(f"discretize:method={method}" for method in ("mdl", "width", "frequency")),
    *(f"balance:method={method}" for method in ("weights", "oversample")),
]
# Each job may use what an earlier one wrote.
COMMANDS = [
    "describe DATA",
    "evaluate DATA --project run.thymus",
    "train DATA -o default.json",
    "predict default.json DATA -o out.csv",
    "predict default.json DATA -o out.csv --reasons 3",
    "predict default.json DATA -o out.csv --top 500 --reasons 3",
    "predict default.json DATA -o out.xlsx",
    "export default.json -o out.sql",
    "export default.json -o out.xlsx",
    "explain default.json DATA --row 1",
    "prepare DATA -o out.csv",
    "prepare DATA -o out.arff",
    "prepare DATA -o out.xlsx",
    "report run.thymus --roc out.png",
    "report run.thymus --roc out.csv",
    "report run.thymus --report out.pdf",
    "report run.thymus --report out.html",
    "report run.thymus --report out.docx",
    "network structure DATA -o out.bif",
]


def jobs(thymus: Path) -> dict[str, str]:
    catalogue = json.loads(subprocess.check_output([thymus, "learners", "--json"]))["learners"]
    learners = sorted([learner["id"] for learner in catalogue] + VARIANTS)
    return {
        **{spec: f"train DATA --learner {spec} -o model.json" for spec in learners},
        **{spec: f"train DATA --learner nb --filter {spec} -o model.json" for spec in FILTERS},
        **{command.replace(" DATA", ""): command for command in COMMANDS},
    }


def measure(words: list[str], folder: Path, limit: int) -> str:
    timed = ["time", "--quiet", "--format=%e %M", "--output=time.txt", "timeout", str(limit), *words]
    status = subprocess.run(timed, cwd=folder, capture_output=True).returncode
    seconds, kilobytes = (folder / "time.txt").read_text().split()
    return {0: f"{seconds}, {int(kilobytes) // 1024}", 1: "refused", 124: f"over {limit}"}.get(status, "crashed")


def shape_table(thymus: Path, commands: dict[str, str], tables: dict[str, Path], limit: int) -> Iterator[str]:
    yield "| Job | " + " | ".join(tables) + " |"
    yield "|---|" + "--:|" * len(tables)
    with tempfile.TemporaryDirectory() as scratch:
        for job, command in commands.items():
            cells = []
            for name, table in tables.items():
                folder = Path(scratch, name)
                folder.mkdir(exist_ok=True)
                words = [str(table.resolve()) if word == "DATA" else word for word in command.split()]
                cells.append(measure([str(thymus), *words], folder, limit))
            yield f"| {job} | " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thymus", type=Path)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES)[:-1])
    parser.add_argument("--jobs", nargs="+", default=[""], help="only those whose names start so")
    parser.add_argument("--limit", type=int, default=60, help="seconds for one job")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=Path, help="a folder that keeps the generated tables")
    options = parser.parse_args()
    thymus = options.thymus.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        tables = {name: SHAPES[name].write(options.tables or Path(scratch), options.seed) for name in options.shapes}
        wanted = {f"`{job}`": line for job, line in jobs(thymus).items() if job.startswith(tuple(options.jobs))}
        for line in shape_table(thymus, wanted, tables, options.limit):
            print(line, flush=True)


if __name__ == "__main__":
    main()
