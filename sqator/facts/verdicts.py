"""The two cases that need no model: a plain contradiction, and an edit that changes no fact."""

from sqator.facts.bags import Bag, exchanged
from sqator.facts.clauses import Fact
from sqator.facts.matching import opposed
from sqator.facts.notes import Note
from sqator.records import Span

_PLAIN = ("no", "without")
_MORE_THAN_NORMAL = ("size", "change", "certainty", "count", "degree", "unknown")


def is_certain(note: Note, bags: tuple[Bag, Bag]) -> bool:
    if note.weight < 1 or not (note.other and note.words and note.rivals):
        return False
    here = bags[0].around + bags[1].around
    if note.stated not in here and note.other not in here:
        return False
    ours, theirs = note.stated.fact, note.other.fact
    if note.kind == "denied":
        denial, assertion = (ours, theirs) if note.words[0].negated else (theirs, ours)
        return _plainly_denies(denial, assertion, note)
    known = all(fact.heads and fact.heads[0].kind != "unknown" for fact in (ours, theirs))
    if note.kind not in ("side", "size") or not known or ours.inherited or theirs.inherited:
        return False
    held = [word for bag in bags for _, word in bag.words]
    if note.kind == "size" and not (note.words[0] in held and note.rivals[0] in held):
        return False
    if note.kind == "side" and (
        len(ours.of_kind("side")) > 1 or "bilateral" in ours.names | theirs.names
    ):
        return False
    if opposed(ours, theirs):
        return False
    # The rest of the fact must be the same, or these may be two findings.
    rest = [{w.name for w in fact.words if w.kind != note.kind} for fact in (ours, theirs)]
    if 4 * len(rest[0] & rest[1]) < 3 * len(rest[0] | rest[1]):
        return False
    alike = len(ours.of_kind(note.kind)) == len(theirs.of_kind(note.kind))
    return alike and (note.kind == "side" or note.words[0].group == "length")


def _plainly_denies(denial: Fact, assertion: Fact, note: Note) -> bool:
    """An ordinary "no", of the very finding, at a place that the other report names."""
    same = {word.name for word in note.words} & {word.name for word in note.rivals}
    if not any(head.name in same for head in assertion.heads):
        return False
    if any(w.kind in ("normal", "unknown") for w in assertion.words + denial.words):
        return False
    if any(cue.kind == "negation" for cue in assertion.cues) or assertion.names & {
        "absence",
        "lost",
        "defect",
    }:
        return False
    cues = [cue for cue in denial.cues if cue.kind == "negation"]
    denied = [word for word in denial.words if word.negated]
    forward = not cues or (cues[0].name in _PLAIN and denied and cues[0].start <= denied[0].start)
    bare = bool(cues) and cues[0].name == "none" and cues[0].end == denial.end
    if not cues and denial.names == assertion.names and len(denial.names) > 2:
        return False
    named = all(word.name in assertion.names for word in denial.of_kind("anatomy"))
    return bool(forward or bare) and named and not (denial.inherited or denial.heads)


def settle(span: Span, bags: tuple[Bag, Bag], nearby: bool) -> str | None:
    """The harmless category of a span that no note was blamed on, if it is beyond doubt."""
    if span.cosmetic:
        return "format"
    words = [word for bag in bags for _, word in bag.words]
    if nearby or any(word.kind == "unknown" for word in words) or exchanged(bags):
        return None
    roles = {stated.fact.role for bag in bags for stated in bag.touched if stated.changed}
    edited = [stated.fact for bag in bags for stated in bag.around if stated.changed]
    if roles == {"boilerplate"}:
        return None if words else "boilerplate"
    # Facts leave out "toward" and "away from", so they cannot vouch for a span that holds one.
    unread = any(w.group == "relation" or w.kind == "procedure" for b in bags for w in b.cues)
    if unread or (roles and not all(map(_only_normal, edited))):
        return None
    if roles:
        return "wording" if span.kind == "revision" else "normal"
    if not any(map(str.isalpha, span.junior_text + span.senior_text)):
        return "format"
    if span.kind != "revision" and words:
        return "order"
    return "format" if words and all(word.kind == "size" for word in words) else "wording"


def _only_normal(fact: Fact) -> bool:
    """ "No flow" and "not seen" are denials, but need not be good news."""
    if fact.role != "normal" or any(word.kind in _MORE_THAN_NORMAL for word in fact.words):
        return False
    if any(w.kind == "finding" and not w.negated and w.name != "lesion" for w in fact.words):
        return False
    denied = [word for word in fact.words if word.negated]
    if any("aspect" in w.concept.tags or "neutral" in w.concept.tags for w in denied):
        return False
    cues = [cue.name for cue in fact.cues if cue.kind == "negation"]
    return not cues or (bool(denied) and cues[0] in (*_PLAIN, "non"))
