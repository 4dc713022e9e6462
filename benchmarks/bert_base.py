"""Train and score the hybrid on a random BERT-base, beside plain transformers on the same pairs.

    python benchmarks/bert_base.py [--data FILE] [--pairs N] [--layers N] [--batch-size N]

On a GPU, both sides train in bf16 and transformers scores in bf16. On a CPU, transformers runs
the published recipe in fp32. It is always given the mixed reports ready-made.
"""

import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import recipe  # first, for its settings
import torch
import transformers

import sqator
from sqator.material.pairs import make_pairs
from sqator.readers.pairs import read_labelled
from sqator.text.units import language
from sqator.training.config import load_config
from sqator.training.data import Split
from sqator.training.loop import Loop
from sqator.training.run import make_job, train
from sqator.training.start import load_start

GPU = torch.cuda.is_available()
FEW = 32  # pairs that warm a model up


def now():
    if GPU:
        torch.cuda.synchronize()
    return time.perf_counter()


def timed(work):
    started = now()
    value = work()
    return value, now() - started


def save_random_bert(folder, layers):
    shape = transformers.AutoConfig.from_pretrained(recipe.ENCODER, num_hidden_layers=layers)
    transformers.BertModel(shape).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(recipe.ENCODER).save_pretrained(folder)


@contextmanager
def one_worker(folder):
    os.environ.update(RANK="0", LOCAL_RANK="0", WORLD_SIZE="1")
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    os.environ["DS_ACCELERATOR"] = "cuda" if GPU else "cpu"
    url = (folder / "store").as_uri()
    torch.distributed.init_process_group("nccl" if GPU else "gloo", url, rank=0, world_size=1)
    yield
    torch.distributed.destroy_process_group()


def our_training(config, pairs, folder):
    """Seconds to prepare the pairs, which is done once in a run, and for the second epoch."""
    start = load_start(config)
    job, preparing = timed(lambda: make_job(start, Split(pairs, [])))
    with one_worker(folder):
        from sqator.training.engine import Engine

        loop = Loop(Engine(job.network, config, GPU), config, job.training, [], lambda line: None)
        first, second = (now() for _ in loop.epochs())
    return preparing, second - first


def plain_training(config, pairs, folder):
    """Seconds for the Trainer's second epoch."""
    ends = []

    class Clock(transformers.TrainerCallback):
        def on_epoch_end(self, *args, **kwargs):
            ends.append(now())

    tokenizer = transformers.AutoTokenizer.from_pretrained(config.encoder)
    rows = [
        {**tokenizer(recipe.mixed_report(pair), truncation=True), "label": int(pair.qualified)}
        for pair in pairs
    ]
    arguments = transformers.TrainingArguments(
        folder,
        num_train_epochs=config.epochs,
        per_device_train_batch_size=config.batch_size if GPU else recipe.BATCH,
        train_sampling_strategy="sequential",
        bf16=GPU,
        dataloader_pin_memory=GPU,
        save_strategy="no",
        disable_tqdm=True,
    )
    model = transformers.BertForSequenceClassification.from_pretrained(config.encoder)
    transformers.Trainer(
        model, arguments, train_dataset=rows, processing_class=tokenizer, callbacks=[Clock()]
    ).train()
    return ends[1] - ends[0]


class RecipeOnGpu(recipe.Recipe):
    """Batched bf16 inference, in batches large enough to fill a GPU."""

    def __init__(self, encoder):
        super().__init__(encoder)
        self.model.to("cuda", torch.bfloat16)

    def batches(self, texts, kind, size=64):
        for at in range(0, len(texts), size):
            part = texts[at : at + size]
            yield self.tokenizer(part, padding=True, truncation=True, return_tensors=kind).to(0)


def scoring(work, items):
    """Seconds for all but the first few items, which warm up."""
    work(items[:FEW])
    return timed(lambda: work(items[FEW:]))[1]


def measure(args, pairs, folder):
    """Seconds by name. Ray comes first, while this process has nothing on the GPU."""
    save_random_bert(encoder := folder / "bert", args.layers)
    config = load_config(
        encoder=str(encoder), epochs=2, batch_size=args.batch_size, workers=1, out=folder / "model"
    )
    model, whole_run = timed(lambda: train(config, Split(pairs[:FEW], [])))
    scorer, loading = timed(lambda: sqator.load(model))
    plain = (RecipeOnGpu if GPU else recipe.Recipe)(encoder)
    seconds = {
        "whole run": whole_run,
        "loading": loading,
        "scoring": scoring(lambda some: list(scorer.stream(some)), pairs),
        "plain scoring": scoring(plain.encode, [recipe.mixed_report(pair) for pair in pairs]),
        "plain training": plain_training(config, pairs[FEW:], folder),
    }
    seconds["preparing"], seconds["training"] = our_training(config, pairs[FEW:], folder)
    return seconds


def show(seconds, count):
    print("| Pairs a second | Sqator | transformers | Ratio |\n| --- | --- | --- | --- |")
    for work in "training", "scoring":
        ours, plain = count / seconds[work], count / seconds[f"plain {work}"]
        print(f"| {work} | {ours:,.1f} | {plain:,.1f} | {ours / plain:.2f} |")
    print(
        f"Start-up, in seconds: {seconds['preparing']:.1f} to prepare the pairs for training, "
        f"{seconds['whole run']:.0f} for a whole run on {FEW} pairs with Ray and the export, "
        f"{seconds['loading']:.1f} to load the model."
    )


def choose_pairs(data, count):
    if data:
        return read_labelled(data).pairs[:count]
    return [pair for pair in make_pairs(3 * count) if language(pair.senior) == "zh"][:count]


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="labelled Chinese pairs; default: the material")
    parser.add_argument("--pairs", type=int, default=8192 if GPU else 128)
    parser.add_argument("--layers", type=int, default=12)
    parser.add_argument("--batch-size", type=int, default=64 if GPU else recipe.BATCH)
    args = parser.parse_args()
    if torch.cuda.device_count() > 1:  # the Trainer would take them all
        parser.error("choose one GPU with CUDA_VISIBLE_DEVICES")
    pairs = choose_pairs(args.data, FEW + args.pairs)
    if len(pairs) <= FEW:
        parser.error(f"more than {FEW} pairs are needed")
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        seconds = measure(args, pairs, Path(folder))
    device = torch.cuda.get_device_name() if GPU else f"{torch.get_num_threads()} CPU threads"
    print(f"{len(pairs) - FEW:,} pairs, {args.layers} layers, {device}")
    show(seconds, len(pairs) - FEW)


if __name__ == "__main__":
    main()
