"""Two Ray nodes on this machine. test_two_nodes.py runs this file, sealed and in this order."""

import json
import os
import re
import secrets
import threading
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import ray
from ray.cluster_utils import Cluster

import sqator
from sqator.archive.steps import CHUNK
from sqator.cli.main import main
from sqator.private_ray import make_home
from sqator.training.config import load_config
from sqator.training.run import train

SECRET = "Zyxqwv"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    settings = make_home(tmp_path_factory.mktemp("home")) | {
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        # Ray Train asks for the lost node's share once more, and would wait a minute for it.
        "RAY_TRAIN_WORKER_GROUP_START_TIMEOUT_S": "5",
    }
    with patch.dict(os.environ, settings):
        cluster = Cluster(initialize_head=True, head_node_args={"include_dashboard": False})
        cluster.add_node()
        ray.init(cluster.address, log_to_driver=False)
        yield cluster
        ray.shutdown()
        cluster.shutdown()


@pytest.fixture
def archive(tmp_path, monkeypatch, pairs):
    """A long shard with odd ids and bad rows, a Parquet one, and one case in two others."""
    monkeypatch.chdir(tmp_path)
    (folder := Path("archive")).mkdir()
    rows = [{"id": p.id, "junior": p.junior, "senior": p.senior} for p in pairs[:20]]
    draft, final = f"{SECRET} left lung nodule.", f"{SECRET} right lung nodule."
    small = {"junior": draft, "senior": final}
    odd = [small | {"id": 7}, small, small | {"junior": " "}, small | {"senior": "\ud800"}]
    (folder / "a.jsonl").write_text("\n".join([*map(json.dumps, rows + odd * CHUNK), "{" + draft]))
    pq.write_table(pa.Table.from_pylist(rows[::-1]), folder / "b.parquet")
    versions = [("preliminary", draft), ("final", final), ("amended", f"{final} No mass.")]
    lines = [json.dumps({"id": "v", "status": status, "text": text}) for status, text in versions]
    (folder / "c.jsonl").write_text(lines[0])
    (folder / "d.jsonl").write_text("\n".join(lines[1:]))
    return folder


def printed(capsys):
    """Without the progress lines, which come by the clock."""
    out, err = capsys.readouterr()
    return out, re.sub(r".* scored in .*\n", "", err)


def test_an_archive_gets_the_results_and_summary_of_plain_scoring(cluster, archive, capsys):
    def score(*options):
        assert main(["score", str(archive), "--major-only", "--out", "out.jsonl", *options]) == 0
        return *printed(capsys), {path: path.read_bytes() for path in Path().glob("out*")}

    plain = score()
    assert "Later corrections: 1" in plain[0]
    assert score("--ray") == plain


def test_a_bad_shard_gives_one_message_and_no_output(cluster, archive, capsys):
    (bad := archive / "e.jsonl").write_text(json.dumps({"id": SECRET}))
    assert main(["score", str(bad)]) == 2
    message = capsys.readouterr().err
    assert main(["score", "--ray", str(archive / "b.parquet"), str(bad), "--out", "out.csv"]) == 2
    assert re.sub("Reading .*\n", "", printed(capsys)[1]) == message
    assert os.listdir() == ["archive"]


def test_no_report_is_in_the_logs_of_ray(cluster):
    logs = Path(cluster.head_node.get_logs_dir_path())
    files = [path for path in logs.rglob("*") if path.is_file()]
    assert files
    assert not [path.name for path in files if SECRET.encode() in path.read_bytes()]


def test_training_goes_on_without_a_lost_node(
    cluster, tmp_path, capsys, tiny_encoders, pairs, write_pairs
):
    config = load_config(
        method="sqator",
        encoder=tiny_encoders["bert"],
        data=write_pairs(tmp_path / "pairs.jsonl", pairs[:16]),
        validation_share=0,
        epochs=4,
        storage=str(tmp_path / "storage"),
        out=tmp_path / "model",
    )
    done = threading.Event()

    def kill_the_node_after_the_first_checkpoint():
        while not done.wait(0.02):
            snapshots = tmp_path.glob("storage/*/checkpoint_manager_snapshot.json")
            if any("checkpoint_2" in path.read_text() for path in snapshots):
                return cluster.remove_node(*cluster.worker_nodes, allow_graceful=False)

    threading.Thread(target=kill_the_node_after_the_first_checkpoint).start()
    try:
        scorer = sqator.load(train(config))
    finally:
        done.set()
    before, after = capsys.readouterr().out.split("Training on 1 CPU worker")
    assert "Training on 2 CPU worker" in before
    assert "A machine was lost" in before + after
    assert "resuming after epoch" in after
    assert scorer.manifest.provenance["epochs"] == 4
    assert scorer.score("左肺结节。", "右肺结节。")["status"] == "scored"
