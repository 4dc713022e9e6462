"""The columns and rows of each sheet. Columns are named by their keys in the words files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from sqator.records import SIGNIFICANT, ScoredSpan
from sqator.review.content import Review
from sqator.review.entries import ERRORS, Entry, Mark
from sqator.review.labelling import Doubt
from sqator.review.language import Words, site_grade
from sqator.review.rates import GROUPS, Rate, grouped, rate
from sqator.review.topics import find_topics

Row = Sequence[object]
Table = tuple[Sequence[str], Iterable[Row]]

_WHO = ("id", "date", "junior", "senior", "modality")
_SPAN = ("level", "category", "score", "reason", "before", "after")
_RATE = ("reports", "errors", "major", "minor", "rate", "low", "high")


def cases(entries: Sequence[Entry], words: Words) -> Table:
    def row(entry: Entry) -> Row:
        pair = entry.pair
        close = words["yes"] if entry.result["needs_review"] else None
        by = words["reviewer"] if entry.decision else None
        grade = site_grade(pair, words)
        return (*_who(entry), pair.site, *_verdict(entry, words), close, by, grade, *_texts(entry))

    verdict = ("level", "categories", "score", "reason")
    return (*_WHO, "body_site", *verdict, "close", "by", "grade", "draft", "final"), map(
        row, entries
    )


def amendments(entries: Sequence[Entry], words: Words) -> Table:
    def row(entry: Entry) -> Row:
        case = entry.pair.case
        return (entry.id, case.date, case.senior_name, *_verdict(entry, words), *_texts(entry))

    keys = ("id", "date", "senior", "level", "categories", "score", "reason")
    return (*keys, "first_final", "corrected"), map(row, entries)


def errors(entries: Sequence[Entry], words: Words) -> Table:
    """Each span in error, and each that a reviewer has decided."""

    def rows() -> Iterator[Row]:
        for entry in entries:
            decided = entry.decision.marks if entry.decision else {}
            for i, (span, mark) in enumerate(zip(entry.result["spans"], entry.marks, strict=True)):
                if mark.level in ERRORS or i in decided:
                    by = words["reviewer"] if i in decided else None
                    yield (*_who(entry), *_span(span, mark, words), by)

    return (*_WHO, *_SPAN, "by"), rows()


def doubts(chosen: Sequence[Doubt], words: Words) -> Table:
    rows = ((*_who(d.entry), *_span(d.span, d.entry.marks[d.number], words)) for d in chosen)
    return (*_WHO, *_SPAN), rows


def rates(group: str, found: Sequence[Rate], words: Words) -> Table:
    compared = any(row.expected is not None for row in found)
    rows = (
        (row.name or words["unnamed"], *_rate(row), *[row.expected] * compared, _note(row, words))
        for row in found
    )
    return (group, *_RATE, *["expected"] * compared, "note"), rows


def doctor_by_category(entries: Sequence[Entry], words: Words) -> Table:
    """Month by month, then over all months. A report counts once for each of its categories."""

    def row(month: str, doctor: str, own: Sequence[Entry]) -> Row:
        counts = Counter(category for entry in own for category in entry.categories)
        figures = rate(doctor, own)
        cells = (*_rate(figures), *(counts[name] for name in SIGNIFICANT), _note(figures, words))
        return (doctor or words["unnamed"], month or words["unnamed"], *cells)

    def rows() -> Iterator[Row]:
        months = list(grouped(entries, GROUPS["month"]).items())
        for month, held in months + [(words["all_months"], list(entries))] * (len(months) > 1):
            for doctor, own in grouped(held, GROUPS["junior"]).items():
                yield row(month, doctor, own)
            yield row(month, words["everyone"], held)

    return ("junior", "month", *_RATE, *SIGNIFICANT, "note"), rows()


def topics(review: Review) -> Table:
    rows = (
        (
            review.words["topics"][topic.category].format(finding=topic.finding),
            len(topic.entries),
            len(set(map(GROUPS["junior"], topic.entries)) - {""}) or None,
            ", ".join(entry.id for entry in topic.entries),
        )
        for topic in find_topics(review.entries)
    )
    return ("topic", "cases", "doctors", "ids"), rows


def left_out(review: Review) -> Table:
    rows = ((row.id, review.words["left_out"][row.kind], row.reason) for row in review.left_out)
    return ("id", "note", "text"), rows


def about(review: Review) -> Table:
    entries, words = review.entries, review.words
    counts = {
        "reports": len(entries),
        "errors": sum(entry.error for entry in entries),
        "decided": sum(entry.decision is not None for entry in entries),
        "left_out": len(review.left_out),
    }
    return ("title", "text"), [(words["scope"], words["counts"].format_map(counts)), *review.about]


def _who(entry: Entry) -> Row:
    case = entry.pair.case
    return entry.id, case.date, case.junior_name, case.senior_name, case.modality


def _texts(entry: Entry) -> Row:
    return entry.pair.junior, entry.pair.senior


def _verdict(entry: Entry, words: Words) -> Row:
    categories = "; ".join(words["categories"][name] for name in entry.categories)
    reasons = "; ".join(dict.fromkeys(s["reason"] for s, _ in entry.errors() if s["reason"]))
    return words["levels"][entry.level], categories or None, entry.score, reasons or None


def _span(span: ScoredSpan, mark: Mark, words: Words) -> Row:
    named = words["levels"][mark.level], words["categories"].get(mark.category)
    return *named, span["score"], span["reason"], span["junior_text"], span["senior_text"]


def _rate(row: Rate) -> Row:
    return [getattr(row, key) for key in _RATE]


def _note(row: Rate, words: Words) -> object:
    return words["notes"].get(row.note)
