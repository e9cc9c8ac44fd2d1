"""Summing up measurements and printing them as Markdown."""

import math
import os
import statistics
from pathlib import Path


def median(seconds):
    return f"{statistics.median(seconds) * 1000:.0f}"


def p95(seconds):
    return f"{sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1] * 1000:.0f}"


def worst(seconds):
    return f"{max(seconds) * 1000:.0f}"


def heading(*names):
    print()
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def family(pid):
    """A process and its descendants."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return [pid, *(member for child in children for member in family(child))]


def cpu_seconds(pid):
    stats = (Path(f"/proc/{p}/stat").read_text().rpartition(")")[2].split() for p in family(pid))
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def megabytes(pid, field="VmRSS"):
    statuses = (Path(f"/proc/{p}/status").read_text() for p in family(pid))
    return sum(int(status.partition(f"{field}:")[2].split()[0]) for status in statuses) / 1e3
