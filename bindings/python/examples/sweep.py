"""A parameter sweep on Dask: how much does a piston heat a gas, by its speed?

The gas is mixed once. Each task gets that world, pickled, and compresses its own copy to half the area. A
slow piston doubles the energy, as in an adiabatic ideal gas in 2D. A fast one heats it more.

    python sweep.py                        # on this machine's cores
    python sweep.py tcp://SCHEDULER:8786   # on a cluster whose workers have the same release of prall
"""

import argparse

import numpy as np
from distributed import Client

from prall import Body, BodyId, Shape, World, World2

SIDE = 20
PISTON_SPEEDS = (0.02, 0.1, 0.3, 0.6, 1.0, 2.0)
"""In units of the atoms' root-mean-square speed along one axis."""


def mixed_gas() -> tuple[World, BodyId]:
    """A thin gas in a square, and the piston that is its right wall."""
    world = World2()
    world.add(Body.fixed(Shape.contour([(2 * SIDE, 0), (0, 0), (0, SIDE), (2 * SIDE, SIDE)])))
    piston = world.add(Body.kinematic(Shape.cuboid((1, SIDE)), at=(SIDE + 1, SIDE / 2)))

    lattice = np.indices((SIDE, SIDE)).reshape(2, -1).T + 0.5
    velocities = np.random.default_rng(1).normal(size=lattice.shape)
    world.add_many(Body.dynamic(Shape.ball(0.05), mass=1), at=lattice, velocity=velocities)
    world.run(20.0, dt=0.1)
    return world, piston


def compress(speed: float, world: World, piston: BodyId) -> World:
    # The tasks on one worker share their arguments.
    world = world.copy()
    world.set_velocity(piston, (-speed, 0))
    world.run(SIDE / 2 / speed, dt=0.1)
    return world


def sweep(client: Client, world: World, piston: BodyId) -> list[World]:
    tasks = client.map(compress, PISTON_SPEEDS, world=world, piston=piston)
    return list(client.gather(tasks))


def main() -> None:
    parser = argparse.ArgumentParser(description="Sweeps a piston's speed on Dask.")
    parser.add_argument("scheduler", nargs="?", help="its address; by default, start a local cluster")
    scheduler = parser.parse_args().scheduler

    world, piston = mixed_gas()
    with Client(scheduler) if scheduler else Client(host="127.0.0.1", dashboard_address=None) as client:
        results = sweep(client, world, piston)

    print("piston speed  energy after / before")
    for speed, result in zip(PISTON_SPEEDS, results, strict=True):
        print(f"{speed:12g}  {result.energy() / world.energy():.3f}")


if __name__ == "__main__":
    main()
