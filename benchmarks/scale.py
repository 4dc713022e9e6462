"""Time the commands on one pair, on many, and on the hardest that are allowed.

    python benchmarks/scale.py LARGEST_COUNT REPORTS.jsonl...

Every run is a new process, on distinct pairs that `inputs.py` makes from the reports.
"""

import csv
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path

import psutil
from inputs import edited_pairs, read_reports, write_pairs

from sqator.records import MAX_REPORT_LENGTH
from sqator.text.units import language

READ = (
    "import sys, pathlib, sqator.readers.source as s; list(s.Source([pathlib.Path(sys.argv[1])]))"
)


def run(title, count, *arguments):
    """Memory is the peak over all the command's processes, with shared pages counted once."""
    started, peak = time.perf_counter(), 0
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    process = psutil.Popen([sys.executable, *arguments], **quiet)
    while True:
        try:
            status = process.wait(1)
            break
        except psutil.TimeoutExpired:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
    seconds = time.perf_counter() - started
    rate = f"{count / seconds:8.0f} pairs/s" if count > 1 else " " * 16
    memory = f"{peak / 1e6:7.0f} MB" if peak else ""
    print(f"{title:44}{seconds:8.2f} s{rate}{memory}" + f"  exit {status}" * bool(status))


def sqator(title, count, command):
    run(title, count, "-m", "sqator", *command.split())


def one_pair(reports):
    def diff(title, junior, senior):
        Path("a.txt").write_text(junior, "utf-8")
        Path("b.txt").write_text(senior, "utf-8")
        sqator(f"diff, {title}", 1, "diff a.txt b.txt")

    sqator("--help", 1, "--help")
    for code in "zh", "en":
        own = [report for report in reports if language(report) == code]
        (pair,) = edited_pairs(own, 1)
        diff(f"one {code} pair", pair["junior"], pair["senior"])
        first, second = ("\n".join(own[i::2])[:MAX_REPORT_LENGTH] for i in (0, 1))
        (pair,) = edited_pairs([first[:-500]], 1)
        diff(f"{code} at the limit", pair["junior"], pair["senior"])
        diff(f"{code} at the limit, wholly different", first, second)
    diff("far beyond the limit", first * 200, second)


def kinds_of_report(reports):
    for code in "zh", "en":
        own = sorted((report for report in reports if language(report) == code), key=len)
        for name, part in ("short", own[:1000]), ("long", own[-1000:]):
            write_pairs("in.jsonl", edited_pairs(part, 1000))
            title = f"score, 1,000 {name} {code} ({sum(map(len, part)) // len(part)} characters)"
            sqator(title, 1000, "score in.jsonl --out out.jsonl")


def many_pairs(reports, largest):
    for count in largest, largest // 10:
        pairs = list(edited_pairs(reports, count))
        with open("in.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([pairs[0].keys(), *(pair.values() for pair in pairs)])
        run(f"reading alone, {count:,} in CSV", count, "-c", READ, "in.csv")
        sqator(f"score, {count:,}", count, "score in.csv --out out.jsonl")
    sqator(f"review, {count:,}", count, "review in.csv --out review")
    write_pairs("in.jsonl", (pair | {"qualified": i % 2} for i, pair in enumerate(pairs)))
    sqator(f"evaluate, {count:,}", count, "evaluate in.jsonl")
    sqator(f"score --ray, {count:,}", count, "score --ray in.jsonl --out out.jsonl")


if __name__ == "__main__":
    given = read_reports(sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        one_pair(given)
        kinds_of_report(given)
        many_pairs(given, int(sys.argv[1]))
