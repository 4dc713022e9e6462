"""Training settings, from a YAML file and command-line options."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from sqator.cohan.settings import CohanSettings
from sqator.errors import InputError
from sqator.readers.options import AUTOMATIC, Reading
from sqator.scoring.folder import Aggregator, MethodName, Strict

PACKAGED = Path(__file__).parent.parent / "configs"
Share = Annotated[float, Field(ge=0, le=1)]
# The material gives as many different pairs as are asked for, so it needs few epochs.
_MATERIAL_DEFAULTS = {"epochs": 2, "batch_size": 32}
_LORA_DEFAULTS = {"encoder_learning_rate": 1e-4, "batch_size": 8, "accumulation": 8}


class TrainConfig(Strict):
    """docs/training.md describes each key."""

    method: MethodName = "hybrid"
    out: Path | None = None
    seed: int = Field(0, ge=0)

    data: Path | None = None
    corrections: tuple[Path, ...] = ()
    reading: Reading = AUTOMATIC
    site: str | None = None
    material_pairs: PositiveInt = 6000
    span_labelled_reports: int | None = Field(None, ge=0)
    validation_share: Share = 0.1
    terms: Path | None = None

    encoder: str | None = None
    layers: PositiveInt | None = None
    vocabulary: PositiveInt | None = None
    max_tokens: int | None = Field(None, ge=16)
    lora_rank: PositiveInt = 8
    cohan: CohanSettings = CohanSettings()
    facts: bool = True
    dropout: Share = 0.1
    freeze_embeddings: bool = True

    epochs: PositiveInt = 8
    patience: PositiveInt | None = 4
    batch_size: PositiveInt = 16
    accumulation: PositiveInt = 1
    encoder_learning_rate: NonNegativeFloat = 3e-5
    head_learning_rate: PositiveFloat = 1e-3
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: NonNegativeFloat = 0.01
    gradient_clipping: NonNegativeFloat = 1.0

    gamma: NonNegativeFloat = 0.0
    lambda_: NonNegativeFloat = Field(1.0, alias="lambda")
    aggregator: Aggregator | None = None
    threshold: Share | Literal["otsu"] | None = None

    workers: PositiveInt | None = None
    zero_stage: Literal[2, 3] = 2
    precision: Literal["auto", "float32"] = "auto"
    saved_precision: Literal["float16", "float32"] = "float16"
    storage: str | None = None
    max_failures: int = Field(2, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _other_defaults(cls, given: dict[str, Any]) -> dict[str, Any]:
        if not given.get("data") and isinstance(files := given.get("corrections"), list | tuple):
            given = given | {"data": next(iter(files), None)}  # corrections alone are the data
        defaults = {} if given.get("data") else _MATERIAL_DEFAULTS
        return defaults | (_LORA_DEFAULTS if given.get("method") == "lora" else {}) | given

    @field_validator("reading", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        """YAML may give one column or status where there can be several."""
        if not isinstance(given, dict):
            return given
        several = {option.name for option in fields(Reading) if option.default == ()}
        return {
            key: [value] if key in several and isinstance(value, str | int) else value
            for key, value in given.items()
        }

    def for_provenance(self) -> dict[str, Any]:
        """The settings without paths, which can name a person or a machine."""
        paths = {"out", "data", "corrections", "reading", "terms", "storage", "encoder", "cohan"}
        return self.model_dump(mode="json", by_alias=True, exclude=paths)


def load_config(
    name: str | None = None, defaults: dict[str, Any] | None = None, /, **options: Any
) -> TrainConfig:
    """Read a file, or a packaged configuration by name. Options that are not None override it."""
    content = (defaults or {}) | (_read(name) if name else {})
    given = {key: value for key, value in options.items() if value is not None and value != {}}
    if "reading" in given and isinstance(content.get("reading"), dict):
        given["reading"] = content["reading"] | given["reading"]
    try:
        return TrainConfig.model_validate(content | given)
    except ValidationError as error:
        problem = error.errors()[0]
        unknown = problem["type"] in ("extra_forbidden", "unexpected_keyword_argument")
        key = ".".join(map(str, problem["loc"][: 2 if problem["loc"][0] == "reading" else 1]))
        raise InputError(
            f"Setting {key}: {'no such setting' if unknown else problem['msg']}. "
            "docs/training.md lists the settings."
        ) from None


def _read(name: str) -> dict[str, Any]:
    packaged = {path.stem: path for path in sorted(PACKAGED.glob("*.yaml"))}
    path = Path(name) if Path(name).is_file() else packaged.get(name)
    if path is None:
        raise InputError(f"No configuration {name}. Give a YAML file, or {', '.join(packaged)}.")
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{name} is not valid YAML{where}. Correct it.") from None
    if not isinstance(content, dict):
        raise InputError(f"{name} must hold `key: value` lines, as in docs/training.md.")
    return content
