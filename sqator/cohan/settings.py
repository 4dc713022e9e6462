"""The `cohan:` key of a training configuration."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat

Group = Literal["surface", "concepts", "rouge", "bleu", "wer", "meteor", "readability"]
Sections = Literal["findings", "impression", "both"]

BEST: tuple[Group, ...] = ("rouge", "bleu", "meteor", "concepts", "readability")  # of Table 2


class CohanSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    features: tuple[Group, ...] = Field(default=BEST, min_length=1)
    sections: Sections = "both"
    radlex: Path | None = None
    spacy: str | None = Field(default=None, min_length=1)
    wordnet: Path | None = None
    c: PositiveFloat = 1.0
