"""Make any number of distinct pairs for timing, by editing real reports.

    python benchmarks/inputs.py COUNT OUT.jsonl REPORTS.jsonl...

Each line of REPORTS has a `text`, which becomes a final report. Its draft gets one to four edits:
a changed number, a dropped clause, or another report's clause in place of one or beside it.
"""

import json
import re
import sys
from pathlib import Path
from random import Random

from sqator.text.units import language

CLAUSE = re.compile(r"(?<=[，。；])|(?<=[,.;])(?=\s)")
NUMBER = re.compile(r"\d+")


def read_reports(paths):
    lines = (line for path in paths for line in Path(path).read_text("utf-8").splitlines())
    return [json.loads(line)["text"] for line in lines]


def edited_pairs(reports, count, seed=0):
    rng = Random(seed)
    clauses = {"zh": [], "en": []}
    for report in reports:
        clauses[language(report)] += CLAUSE.split(report)[1:-1]
    seen = set()
    while len(seen) < count:
        # No report comes again before all the others have, which would warm a cache.
        for final in rng.sample(reports, min(len(reports), count - len(seen))):
            draft = edit(final, clauses[language(final)], rng)
            if draft.strip() and draft != final and (key := hash((draft, final))) not in seen:
                seen.add(key)
                yield {"id": f"{len(seen):06}", "junior": draft, "senior": final}


def edit(report, others, rng):
    parts = CLAUSE.split(report)
    for at in rng.sample(range(len(parts)), min(len(parts), rng.randint(1, 4))):
        old, other = parts[at], rng.choice(others)
        renumbered = NUMBER.sub(str(rng.randint(1, 40)), old, count=1)
        parts[at] = rng.choice(["", other, old + other, other if renumbered == old else renumbered])
    return "".join(parts)


def write_pairs(path, pairs):
    with Path(path).open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(pair, ensure_ascii=False) + "\n" for pair in pairs)


if __name__ == "__main__":
    write_pairs(sys.argv[2], edited_pairs(read_reports(sys.argv[3:]), int(sys.argv[1])))
