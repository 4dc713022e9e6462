"""The two cases that need no model: a plain contradiction, and an edit that changes no fact."""

from sqator.facts.bags import Bag, exchanged
from sqator.facts.notes import Note
from sqator.records import Span


def is_certain(note: Note) -> bool:
    if note.weight < 1 or not note.other or not note.rivals:
        return False
    ours, theirs = note.stated.fact, note.other.fact
    if note.kind == "denied":
        word, rival = note.words[0], note.rivals[0]
        asserted = ours if rival.negated else theirs
        calm = any(w.kind == "normal" or w.negated for w in asserted.words)
        return word.name == rival.name and not calm and word.name in {w.name for w in asserted.heads}
    known = all(fact.heads and fact.heads[0].kind != "unknown" for fact in (ours, theirs))
    if note.kind not in ("side", "size") or not known:
        return False
    # The rest of the fact must be the same, or these may be two findings.
    rest = [{w.name for w in fact.words if w.kind != note.kind} for fact in (ours, theirs)]
    if 4 * len(rest[0] & rest[1]) < 3 * len(rest[0] | rest[1]):
        return False
    alike = len(ours.of_kind(note.kind)) == len(theirs.of_kind(note.kind))
    return alike and (note.kind == "side" or note.words[0].group == "length")


def settle(span: Span, bags: tuple[Bag, Bag], nearby: bool) -> str | None:
    """The harmless category of a span that no note was blamed on, if it is beyond doubt."""
    if span.cosmetic:
        return "format"
    words = bags[0].words + bags[1].words
    touched = bags[0].touched + bags[1].touched
    if nearby or any(word.kind == "unknown" for _, word in words) or exchanged(bags):
        return None
    roles = {stated.fact.role for stated in touched if stated.changed}
    if not roles:
        if not any(map(str.isalnum, span.junior_text + span.senior_text)):
            return "format"
        if span.kind != "revision" and words:
            return "order"
        return "format" if words and all(w.kind == "size" for _, w in words) else "wording"
    if roles == {"boilerplate"} and not words:
        return "boilerplate"
    doubtful = ("size", "change", "certainty", "count", "unknown")
    edited = [stated.fact for bag in bags for stated in bag.around if stated.changed]
    if all(f.role == "normal" and not any(w.kind in doubtful for w in f.words) for f in edited):
        return "wording" if span.kind == "revision" else "normal"
    return None
