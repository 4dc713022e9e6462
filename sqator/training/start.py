"""The network that a run starts from: a model folder's, or a public encoder with a new head."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, PretrainedConfig, PreTrainedModel

from sqator.errors import InputError
from sqator.facts.evidence import FEATURES
from sqator.models.encoder import ARCHITECTURES, Encoder, word_embeddings
from sqator.models.heads import HybridHead, PublishedHead
from sqator.models.network import Network
from sqator.readers.text import read_text
from sqator.scoring import folder as files
from sqator.scoring.excerpts import MARKS
from sqator.scoring.folder import Settings
from sqator.training.config import TrainConfig
from sqator.training.vocabulary import prune


@dataclass
class Start:
    network: Network
    tokenizer: Tokenizer
    settings: Settings
    terms: str
    origin: dict[str, Any]  # for the provenance
    trained: bool  # whether the head already knows the task


def load_start(config: TrainConfig) -> Start:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(config.seed)
    folder = Path(config.encoder) if config.encoder else files.STARTER
    from_folder = not config.encoder or (folder / files.MANIFEST).exists()
    start = _from_model(folder, config) if from_folder else _from_encoder(config)
    if config.terms:
        start.terms += "\n" + read_text(config.terms)
    embeddings = start.network.encoder.transformer.get_input_embeddings()
    embeddings.requires_grad_(not config.freeze_embeddings)
    return start


def _from_model(folder: Path, config: TrainConfig) -> Start:
    if config.vocabulary:
        raise InputError("`vocabulary` prunes a public encoder. Name one, or leave it out.")
    manifest = files.read_manifest(folder)
    shape = _shape(str(folder), config)
    transformer = ARCHITECTURES[shape.model_type](shape)
    earlier = manifest.settings
    trained = earlier.method == config.method and bool(earlier.features) == _uses_facts(config)
    network, settings = _assemble(transformer, config, earlier.features if trained else FEATURES)
    weights = load_file(folder / files.WEIGHTS)
    if not trained:
        weights = {k: v for k, v in weights.items() if k.startswith("encoder.transformer.")}
    network.load_state_dict(weights, strict=False)  # tied weights are stored once
    tokenizer = Tokenizer.from_file(str(folder / files.TOKENIZER))
    origin = {"encoder": manifest.provenance["encoder"], "started_from": manifest.name}
    return Start(network, tokenizer, settings, files.read_terms(folder), origin, trained)


def _from_encoder(config: TrainConfig) -> Start:
    name = str(config.encoder)
    try:
        shape = _shape(name, config)
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        architecture = ARCHITECTURES[shape.model_type]
        transformer = architecture.from_pretrained(name, config=shape, dtype=torch.float32)
    except InputError:
        raise
    except (OSError, ValueError):
        raise InputError(
            f"The encoder {name} cannot be loaded. Give a folder saved by transformers, "
            "or a Hugging Face name while this machine can reach the hub."
        ) from None
    if config.vocabulary:
        tokenizer, kept = prune(tokenizer, config.vocabulary)
        rows = word_embeddings(transformer)[kept]
        transformer.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows))
        transformer.config.vocab_size = len(kept)
    network, settings = _assemble(transformer, config, FEATURES)
    origin = {"encoder": Path(name).resolve().name if os.path.isdir(name) else name}
    return Start(network, tokenizer, settings, "", origin, trained=False)


def _shape(name: str, config: TrainConfig) -> PretrainedConfig:
    shape: PretrainedConfig = AutoConfig.from_pretrained(name)
    if shape.model_type not in ARCHITECTURES:
        raise InputError(f"{name} is a {shape.model_type} model. Give a BERT or T5 encoder.")
    shape.num_hidden_layers = min(config.layers or shape.num_hidden_layers, shape.num_hidden_layers)
    for key in ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout_rate"):
        if hasattr(shape, key):
            setattr(shape, key, config.dropout)
    return shape


def _uses_facts(config: TrainConfig) -> bool:
    return config.method == "hybrid" and config.facts


def _assemble(
    transformer: PreTrainedModel, config: TrainConfig, features: tuple[str, ...]
) -> tuple[Network, Settings]:
    hybrid = config.method == "hybrid"
    limit = getattr(transformer.config, "max_position_embeddings", config.max_tokens)
    settings = Settings(
        method=config.method,
        aggregator=config.aggregator or ("errors" if hybrid else "minimum"),
        max_tokens=min(config.max_tokens, limit),
        features=features if _uses_facts(config) else (),
    )
    encoder = Encoder(transformer, MARKS if hybrid else 0)
    if hybrid:
        head = HybridHead(encoder.width, len(settings.features), config.dropout)
        return Network(encoder, head), settings
    return Network(encoder, PublishedHead(encoder.width)), settings
