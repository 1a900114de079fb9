"""None of these is timed. Each scenario runs in a process of its own, so that a hang is a failure."""

import os
import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import signal, threading
import numpy as np
from prall import Scene

world = Scene.built_in("gas").build().world
"""


def run(scenario):
    script = PRELUDE + textwrap.dedent(scenario)
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_another_thread_runs_during_one_step():
    scenario = """
        def use():
            try:
                while True:
                    len(world)
            except RuntimeError:
                print("refused")
        user = threading.Thread(target=use)
        user.start()
        while user.is_alive():
            world.step(0.1)
    """
    assert run(scenario) == ["refused"]


def test_ctrl_c_stops_a_run_between_steps():
    scenario = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        twin = world.copy()
        def interrupt():
            while "busy" not in repr(world):
                pass
            signal.raise_signal(signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            world.run(1e6, dt=1 / 64)
        except KeyboardInterrupt:
            world.step(1 / 64)
            twin.run(world.time, dt=1 / 64)
            print(twin.state_hash() == world.state_hash())
    """
    assert run(scenario) == ["True"]


def test_threads_step_their_own_worlds_and_share_one_for_rays():
    scenario = """
        from concurrent.futures import ThreadPoolExecutor
        from prall import Filter

        directions = np.random.default_rng(0).normal(size=(1000, 2))
        def work(_):
            own = world.copy()
            own.run(0.2)
            hits = world.rays((30, 30), directions, filter=Filter(only=lambda body, _: body % 2))
            return own.state_hash(), hits.body.tobytes()
        print(len(set(ThreadPoolExecutor(4).map(work, range(8)))))
    """
    assert run(scenario) == ["1"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_fork_does_not_wait_for_its_parents_threads():
    scenario = """
        import multiprocessing

        directions = np.random.default_rng(0).normal(size=(5000, 2))
        def work():
            built = Scene.built_in("gas").build().world
            restored = type(built).restore(built.snapshot())
            restored.run(0.1)
            return restored.state_hash(), world.rays((30, 30), directions).body.tobytes()
        expected = work()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply_async(work).get(timeout=60) == expected)
    """
    assert run(scenario) == ["True"]
