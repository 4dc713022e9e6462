"""The two cases that need no model: a plain contradiction, and an edit that changes no fact."""

from rapidfuzz.fuzz import ratio

from sqator.facts.bags import Bags, exchanged
from sqator.facts.matching import opposed, overlap
from sqator.facts.notes import Note, Noted
from sqator.facts.roles import Fact
from sqator.records import Span
from sqator.text.units import units

_CONFLICTS = ("side", "size", "degree", "opposite", "diagnosis", "advice")
_MORE_THAN_NORMAL = ("size", "change", "certainty", "count", "degree", "unknown")


def beyond_doubt(span: Span, section: str, bags: Bags, notes: list[Noted]) -> bool:
    return (
        any(_contradicts(version, note, bags) for version, note in notes)
        or _overrules(span, section, bags, notes)
        or _misquotes(span, section, notes)
        or _slight_but_grave(span, notes)
        or _wholly_new(span, bags, notes)
        or _traded_places(bags, notes)
    )


def _contradicts(version: int, note: Note, bags: Bags) -> bool:
    """A denial, side or length that admits no other reading. `swaps` finds more such sides."""
    if note.weight < 1 or not (note.other and note.words and note.rivals):
        return False
    here, there = bags[version], bags[1 - version]
    if not (here.borders(note.stated) or there.borders(note.other)):
        return False  # an attestation is not to blame for the sentence before it
    ours, theirs = note.stated.fact, note.other.fact
    if note.kind == "denied":
        denial, assertion = (ours, theirs) if note.words[0].negated else (theirs, ours)
        same = {word.name for word in note.words} & {word.name for word in note.rivals}
        return _plainly_states(assertion, same) and _plainly_denies(denial, assertion)
    if note.kind == "size":
        word, rival = note.words[0], note.rivals[0]
        edited = here.covers(note.stated, word) and there.covers(note.other, rival)
        plain = edited and word.group == "length"
    else:  # several sides may have been reordered, and "both" split in two
        one = len(ours.of_kind("side")) <= 1 and "bilateral" not in ours.names | theirs.names
        plain = note.kind == "side" and one
    return plain and _same_but_for(note.kind, ours, theirs)


def _overrules(span: Span, section: str, bags: Bags, notes: list[Noted]) -> bool:
    """The senior disagrees in so many words, or names another finding in an addendum."""
    if span.kind != "addition":
        return False
    facts = [stated.fact for stated in bags[1].around if stated.changed]
    if any(cue.name == "disagree" for f in facts if not f.negations for cue in f.cues):
        return any(cue.name == "disagree" for cue in bags[1].cues)
    if section == "addendum" and any(note.kind in _CONFLICTS for _, note in notes):
        return True
    in_person = section == "addendum" or any(c.name == "agree" for f in facts for c in f.cues)
    new = any(note.kind in ("absent_finding", "denied") for _, note in notes)
    return in_person and new and not any(note.kind == "resembles" for _, note in notes)


def _misquotes(span: Span, section: str, notes: list[Noted]) -> bool:
    """A finding is taken into the impression with another degree, size or side."""
    if span.kind != "addition" or section != "impression":
        return False
    return any(n.kind in ("degree", "size", "side") and n.rivals for _, n in notes)


def _slight_but_grave(span: Span, notes: list[Noted]) -> bool:
    """One word that looks like a typo and is none: "spondylolysis" for "spondylosis", a lone 不."""
    old, new = span.junior_text.lower(), span.senior_text.lower()
    if len(units(old)) > 1 or len(units(new)) > 1:
        return False
    kinds = {note.kind for _, note in notes if note.weight >= 1}
    if span.kind != "revision":
        return "opposite" in kinds
    return ratio(old, new) >= 80 and bool(kinds & {"finding", "diagnosis", "opposite"})


def _wholly_new(span: Span, bags: Bags, notes: list[Noted]) -> bool:
    """An added finding whose name and organ are both nowhere in the draft."""
    kinds = {note.kind for _, note in notes}
    related = kinds & {"resembles", "place_abnormal", "elsewhere"}
    gone = {word.kind for _, word in bags[1].gone if "context" not in word.tags}
    plain = "absent_finding" in kinds and not related
    return span.kind == "addition" and plain and gone >= {"finding", "anatomy"}


def _traded_places(bags: Bags, notes: list[Noted]) -> bool:
    """The same words, but two findings have each other's site: "hepatic cyst, splenic abscess"."""
    moved = [note for _, note in notes if note.kind in ("site", "site_far") and note.weight >= 1]
    return len({note.stated for note in moved}) >= 4 and not (bags[0].lost or bags[1].lost)


def _same_but_for(kind: str, a: Fact, b: Fact) -> bool:
    """If more than this one attribute differs, these may be two findings."""
    if any(f.inherited or not f.heads or f.heads[0].kind == "unknown" for f in (a, b)):
        return False
    ours, theirs = ({w.name for w in fact.words if w.kind != kind} for fact in (a, b))
    as_many = len(a.of_kind(kind)) == len(b.of_kind(kind))
    return as_many and overlap(ours, theirs) >= 0.75 and not opposed(a, b)


def _plainly_states(fact: Fact, names: set[str]) -> bool:
    """The very finding, with nothing that could turn it round: not "loss of flow"."""
    doubtful = any(w.kind in ("normal", "unknown") or "lacking" in w.tags for w in fact.words)
    return any(head.name in names for head in fact.heads) and not (doubtful or fact.negations)


def _plainly_denies(denial: Fact, assertion: Fact) -> bool:
    """An ordinary "no", at a place that the other report names."""
    if (
        denial.inherited
        or denial.heads
        or any(w.kind in ("normal", "unknown") for w in denial.words)
    ):
        return False
    if any(word.name not in assertion.names for word in denial.of_kind("anatomy")):
        return False
    if not (cues := denial.negations):  # a list item; but a long one may be a new statement
        return len(denial.names) <= 2 or denial.names != assertion.names
    denied = [word for word in denial.words if word.negated]
    if "plain" in cues[0].tags:
        return bool(denied) and cues[0].start <= denied[0].start
    return cues[0].name == "none" and cues[0].end == denial.end  # "Pneumothorax: none"


def settle(span: Span, bags: Bags, nearby: bool) -> str | None:
    """The harmless category of a span that no note was blamed on, if it is beyond doubt."""
    if span.cosmetic:
        return "format"
    words = [word for bag in bags for _, word in bag.words]
    if nearby or any(word.kind == "unknown" for word in words) or exchanged(bags):
        return None
    roles = {stated.fact.role for bag in bags for stated in bag.touched if stated.changed}
    if roles == {"boilerplate"}:
        return None if words else "boilerplate"
    # Facts leave out "toward" and "biopsy", so they cannot vouch for a span that holds one.
    if any(w.group == "relation" or w.kind == "procedure" for bag in bags for w in bag.cues):
        return None
    if roles:  # facts have changed, which is harmless only if they all state normality
        if not all(_only_normal(s.fact) for bag in bags for s in bag.around if s.changed):
            return None
        return "wording" if span.kind == "revision" else "normal"
    if not any(map(str.isalpha, span.junior_text + span.senior_text)):
        return "format"
    if span.kind != "revision" and words:
        return "order"
    return "format" if words and all(word.kind == "size" for word in words) else "wording"


def _only_normal(fact: Fact) -> bool:
    """ "No flow" and "not seen" are denials, and "a smooth opacity" calm, but not good news."""
    if fact.role != "normal" or any(word.kind in _MORE_THAN_NORMAL for word in fact.words):
        return False
    if any(w.kind == "finding" and not w.negated and w.name != "lesion" for w in fact.words):
        return False
    denied = [word for word in fact.words if word.negated]
    if any("aspect" in word.tags or "neutral" in word.tags for word in denied):
        return False
    cues = fact.negations
    return not cues or (bool(denied) and ("plain" in cues[0].tags or cues[0].name == "non"))
