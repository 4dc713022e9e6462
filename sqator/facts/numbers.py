"""Decide what each number is: a measurement, a count, a grade, a level or nothing."""

import re

from sqator.facts.words import Word

_BETWEEN = re.compile(r"\W{0,4}|\s*(?:x|by|to|and|through|至|到|乘|及|和)\s*", re.IGNORECASE)
_RANGE = re.compile(r"[-–—~～至到]|\b(?:to|through)\b", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"(?:^|[:：\n])\s*[(（]?\s*(?:\d\d?\s*[.．、)）](?!\d)|[①-⑳])")
_SUBGRADE = re.compile(r"[a-cA-C](?![a-zA-Z])")
_SKIPPED = ("filler", "aspect", "joint", "certainty")
_LONGEST_RANGE = 12


def read_numbers(words: list[Word], text: str) -> list[Word]:
    """Give every number its kind, and drop the units and cues that it has absorbed."""
    bullets = [m.end() for m in _LIST_NUMBER.finditer(text)]
    for word in words:
        if word.kind == "number" and any(0 <= end - word.end <= 2 for end in bullets):
            word.kind = "filler"
    for first, last in _runs(words, text):
        run = [word for word in words[first : last + 1] if word.kind in ("number", "numeral")]
        _classify(run, words[max(0, first - 4) : first][::-1], words[last + 1 : last + 5], text)
    return _fill_ranges(words, text)


def _runs(words: list[Word], text: str) -> list[tuple[int, int]]:
    """Numbers that share one unit or noun: "12 x 8 mm", "第3、4肋"."""
    runs: list[tuple[int, int]] = []
    for i, word in enumerate(words):
        if word.kind not in ("number", "numeral"):
            continue
        gap = text[words[runs[-1][1]].end : word.start] if runs else "°"
        if _BETWEEN.fullmatch(gap) and not set(gap) & set("%％°，(（)）"):
            runs[-1] = runs[-1][0], i
        else:
            runs.append((i, i))
    return runs


def _classify(run: list[Word], before: list[Word], after: list[Word], text: str) -> None:
    unit = after[0] if after and after[0].kind == "unit" else None
    previous = next((w for w in before if w.kind not in _SKIPPED), None)
    beside = [w for w in (*before, *after) if w.kind != "joint"]
    near = [w for w in (previous, *after[:2]) if w]
    graded = any(w.kind == "grade" for w in near)
    levelled = any("numbered" in w.concept.tags for w in beside)
    for word in run:
        whole = word.value.is_integer()
        if unit and unit.group == "count":
            word.kind, word.group = "count", ""
        elif unit:
            word.kind, word.group = "size", unit.group
            word.value *= unit.value
        elif (previous and previous.kind == "reference") or 1900 < word.value < 2100:
            word.kind = "filler"
        elif graded and whole:
            word.kind, word.group = "degree", "grade"
            if letter := _SUBGRADE.match(text, word.end):
                word.value += int(letter[0], 16) / 100
                word.end += 1
        elif levelled and whole and word.value <= _LONGEST_RANGE:
            word.kind, word.group = "position", "number"
        else:
            word.kind, word.group = ("size" if word.kind == "number" else "filler"), ""
        word.name = f"{word.value:g}"
    if unit:
        run[-1].end = unit.end


def _fill_ranges(words: list[Word], text: str) -> list[Word]:
    """Ribs 3-5 are ribs 3, 4 and 5."""
    filled: list[Word] = []
    last: Word | None = None
    for word in words:
        if word.group == "number" and word.kind == "position":
            if last and word.start - last.end < 12 and _RANGE.search(text[last.end : word.start]):
                filled += [
                    Word(last.start, word.end, word.concept, str(n), word.kind, word.group, n)
                    for n in range(int(last.value) + 1, int(word.value))
                ]
            last = word
        if not (filled and filled[-1].group == "grade" and word.start < filled[-1].end):
            filled.append(word)
    return filled
