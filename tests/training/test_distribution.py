"""Several devices and several processes make the update that one device makes."""

import json
import socket
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from titlesmith.cli import main

WORKER = Path(__file__).with_name("worker.py")
ON_THE_CPU = {"CUDA_VISIBLE_DEVICES": ""}


def outcome(process):
    printed, messages = process.communicate(timeout=900)
    assert process.returncode == 0, messages
    return json.loads(printed), messages


@pytest.fixture
def assert_as_alone(trained, checkpoint_of):
    def check(family, folder):
        (alone, expected), (position, arrays) = map(checkpoint_of, (trained(family), folder))
        assert position["step"] == alone["step"] == 12
        assert position["best_loss"] == pytest.approx(alone["best_loss"], rel=1e-4)
        assert arrays.keys() == expected.keys()
        assert any(name.startswith("discriminator/") for name in arrays) == (family == "dahg")
        # The optimisers' moments are among them, and would show a gradient of the wrong size.
        for name, values in arrays.items():
            np.testing.assert_allclose(values, expected[name], rtol=1e-2, atol=1e-4, err_msg=name)

    return check


def test_two_devices_train_as_one_does(launch, command, trained, assert_as_alone, tmp_path):
    families = ("dahg", "tizen")
    jobs = [{"command": [*command(f, tmp_path / f), "--strategy", "mirrored"]} for f in families]
    process = launch(WORKER, 2, json.dumps(jobs), **ON_THE_CPU)
    for family in families:
        trained(family)  # meanwhile, on another core
    results, messages = outcome(process)

    for family, result in zip(families, results, strict=True):
        assert result["code"] == 0, messages
        assert result["rows"] == [[0, 2, 4, 6], [1, 3, 5, 7]]
        assert result["digests"][0] == result["digests"][1]
        assert_as_alone(family, tmp_path / family)
    assert "Training on 2 CPUs, float32." in messages


def free_addresses(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [f"127.0.0.1:{each.getsockname()[1]}" for each in sockets]


def test_two_workers_agree_and_only_the_chief_writes(launch, command, assert_as_alone, tmp_path):
    cluster = {"worker": free_addresses(2)}

    def start(index):
        # The second shares neither --out nor a cache with the chief, as on another machine.
        own = tmp_path / str(index)
        timed = command("tizen", own / "timed", ("--minutes", "600"))
        jobs = [
            {"command": command("dahg", own / "dahg")},
            {"command": command("dahg", own / "dahg")},
            {"command": [*timed, "--seed", str(index)]},
            {"command": timed, "interrupt_at": 2 if index else None},
            {"command": timed, "interrupt_at": None if index else 5},
        ]
        config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        cache = {"TITLESMITH_CACHE": str(tmp_path / "cache")} if index else {}
        return launch(WORKER, 1, json.dumps(jobs), TF_CONFIG=config, **cache, **ON_THE_CPU)

    (chief, chief_said), (other, other_said) = map(outcome, [start(0), start(1)])

    assert [job["code"] for job in chief] == [0, 0, 2, 2, 130], chief_said
    assert [job["code"] for job in other] == [0, 0, 2, 130, 2], other_said
    for ours, theirs in zip(chief, other, strict=True):
        assert ours["steps"] == theirs["steps"]
        assert ours.get("digests") == theirs.get("digests")
    assert (chief[0]["rows"], other[0]["rows"]) == ([[0, 2, 4, 6]], [[1, 3, 5, 7]])
    assert not (tmp_path / "1").exists()
    assert_as_alone("dahg", tmp_path / "0" / "dahg")

    assert "already finished" in chief_said
    assert "not the chief's (--seed was 0 and is now 1)" in other_said
    assert "another worker cannot go on" in chief_said
    assert [[step for step, _ in job["steps"]] for job in other[3:]] == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("", "needs TF_CONFIG"),
        ("not json", "TF_CONFIG must be like"),
        ('{"cluster": {"worker": []}, "task": {"type": "worker", "index": 0}}', "must be like"),
    ],
)
def test_a_bad_cluster_is_named(config, message, command, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TF_CONFIG", config)
    assert main([*command("dahg", tmp_path / "run"), "--strategy", "multi-worker"]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
