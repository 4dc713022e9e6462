"""The card that tells a person what a model folder holds."""

import json
from pathlib import Path

from sqator.scoring.folder import CARD, Manifest


def write_card(folder: Path, manifest: Manifest) -> None:
    settings = manifest.settings
    rows = {
        "method": settings.method,
        "aggregator": settings.aggregator,
        "threshold": f"{manifest.threshold:.4f}",
        "counts": "major errors only" if settings.major_only else "all significant edits",
        "usual verdict reversed for": ", ".join(settings.disputed) or "nothing",
        "format version": manifest.format_version,
    }
    table = "\n".join(f"| {name} | {value} |" for name, value in rows.items())
    (folder / CARD).write_text(
        f"""# Sqator model {manifest.name}

This model compares a junior doctor's draft of a radiology report with the senior's final version
and says whether the draft was qualified. Use it with `sqator score FILE --model FOLDER`.

| setting | value |
| --- | --- |
{table}

## Limits

It is an aid to quality control and teaching, not a medical device. It reads text, never images,
and takes the final report as right. The built-in material is model-written and model-labelled,
and no radiologist has validated Sqator. Check the model on your own labelled pairs with
`sqator evaluate`.

## Provenance

```json
{json.dumps(manifest.provenance, indent=2, ensure_ascii=False)}
```
""",
        "utf-8",
    )
