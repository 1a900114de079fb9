import importlib
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from distributed import Client
from matplotlib.image import imread

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module


def test_the_gas_reaches_the_maxwell_distribution(example):
    maxwell = example("maxwell")
    world, atoms = maxwell.gas()
    world.run(maxwell.TIMES[-1])
    speeds = np.sort(np.linalg.norm(world.velocities(atoms), axis=1))
    curve = np.linspace(0, 4, 4001)
    expected = np.interp(speeds, curve, np.cumsum(maxwell.maxwell(curve)) * curve[1])
    # Kolmogorov and Smirnov's bound at a significance of 0.001.
    assert np.abs(expected - np.linspace(0, 1, len(speeds))).max() < 1.95 / math.sqrt(len(speeds))


def test_the_maxwell_example_draws_its_picture(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "maxwell.py"], cwd=tmp_path, check=True, timeout=300)
    assert imread(tmp_path / "maxwell.png").std() > 0.05


def test_the_sweep_on_a_local_cluster_gives_the_bits_of_one_process(example):
    sweep = example("sweep")
    world, piston = sweep.mixed_gas()
    with Client(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=2) as client:
        results = sweep.sweep(client, world, piston)
    for speed, result in zip(sweep.PISTON_SPEEDS, results, strict=True):
        assert result.state_hash() == sweep.compress(speed, world, piston).state_hash()


def test_a_slow_piston_doubles_the_energy_and_a_fast_one_adds_more():
    output = subprocess.check_output([sys.executable, EXAMPLES / "sweep.py"], text=True, timeout=300)
    ratios = np.loadtxt(output.splitlines(), skiprows=1)[:, 1]
    # The atoms' own area adds about 3 % to the ideal gas's factor.
    assert ratios[0] == pytest.approx(2, rel=0.06)
    assert ratios[-1] > 1.5 * ratios[0]
