"""How CPU time and memory grow with ten times as much of each thing in a history."""

from collections.abc import Callable, Iterator
from pathlib import Path

from cluster import Shape, write_evidence
from habits import HABITS, write_habit
from harness import Bench, BenchError

# Caches and sorting make ten times the input cost a little more. A square would cost 100.
MOST_GROWTH = 25

# The smaller size; and from a size to a cluster, and the number of files that it is cut into.
DIMENSIONS: dict[str, tuple[int, Callable[[int], tuple[Shape, int]]]] = {
    "pods": (200, lambda size: (Shape(pods=size), 1)),
    "revisions": (200, lambda size: (Shape(revisions=size), 1)),
    "Deployments": (80, lambda size: (Shape(deployments=size), 1)),
    "budgets": (80, lambda size: (Shape(deployments=size, do_budgets_overlap=True), 1)),
    "files": (300, lambda size: (Shape(deployments=size // 10), size)),
}
EVIDENCE = (["log"], ["metadata", "dump"], ["dump"])
HABIT_SIZE = 300


def _inputs(bench: Bench) -> Iterator[tuple[str, list[Path], list[str], list[str]]]:
    """What grows, a folder for each size, the parts of it to read, and the commands."""
    for name, (least, make) in DIMENSIONS.items():
        sizes = bench.scaled(least), 10 * bench.scaled(least)
        folders = [bench.input(f"{name}-{size}", write_evidence, *make(size)) for size in sizes]
        for parts in EVIDENCE:
            yield f"{sizes[1]} {name}", folders, parts, ["check", "timeline", "report"]
    for habit in HABITS:
        name, sizes = habit.__name__, (bench.scaled(HABIT_SIZE), 10 * bench.scaled(HABIT_SIZE))
        folders = [bench.input(f"{name}-{size}", write_habit, habit, size) for size in sizes]
        for part in ("log", "metadata"):
            yield f"{sizes[1]} {name}", folders, [part], ["check", "report"]


def run(bench: Bench) -> None:
    too_steep = []
    for name, folders, parts, commands in _inputs(bench):
        for command in commands:
            words = [str(bench.rollaudit), command, "-j", "1", "--output-file", "-"]
            few, many = (
                bench.time([*words, *(folder / part for part in parts)]) for folder in folders
            )
            label = f"{name}, {command} on {' and '.join(parts)}"
            time = many.cpu_seconds / few.cpu_seconds
            memory = many.peak_megabytes / few.peak_megabytes
            print(
                f"  {label:<50}{many.cpu_seconds:6.2f} s, {time:4.1f} times;"
                f"{many.peak_megabytes:5.0f} MB, {memory:4.1f} times",
                flush=True,
            )
            if max(time, memory) > MOST_GROWTH:
                too_steep.append(label)
    if too_steep:
        raise BenchError(f"these grow faster than their input: {'; '.join(too_steep)}")
