"""Print 900 English pairs of the built-in material, for encoders that cannot read Chinese."""

import json

from sqator.material.pairs import make_pairs
from sqator.text.units import language

for pair in [pair for pair in make_pairs(2400) if language(pair.senior) == "en"][:900]:
    record = {"id": pair.id, "junior": pair.junior, "senior": pair.senior, "site": pair.site}
    record |= {"source_id": pair.source, "qualified": int(pair.qualified)}
    print(json.dumps(record | {"edits": [edit._asdict() for edit in pair.edits or ()]}))
