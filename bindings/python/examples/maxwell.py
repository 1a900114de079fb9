"""Plots the speeds of a gas of hard spheres against the Maxwell distribution.

Every atom starts with the same speed, and elastic impacts alone spread the speeds out.

    python maxwell.py [picture.png]
"""

import argparse

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from prall import Body, Shape, World, World3

ATOMS_PER_EDGE = 16
START_SPEED = 1.0
TIMES = (0.25, 1.0, 10.0)


def gas() -> tuple[World, NDArray[np.int64]]:
    """Atoms on a lattice in a cube, and their handles."""
    world = World3()
    for inwards in np.vstack([np.eye(3), -np.eye(3)]):
        world.add(Body.fixed(Shape.plane(inwards), at=-inwards * ATOMS_PER_EDGE / 2))

    lattice = np.indices([ATOMS_PER_EDGE] * 3).reshape(3, -1).T - (ATOMS_PER_EDGE - 1) / 2
    directions = np.random.default_rng(1).normal(size=lattice.shape)
    velocities = START_SPEED * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return world, world.add_many(Body.dynamic(Shape.ball(0.35), mass=1), at=lattice, velocity=velocities)


def maxwell(speeds: NDArray[np.float64]) -> NDArray[np.float64]:
    """The probability density. Energy is conserved, so kT/m stays a third of the first speed squared."""
    variance = START_SPEED**2 / 3
    density = np.sqrt(2 / np.pi) * speeds**2 * np.exp(-(speeds**2) / (2 * variance)) / variance**1.5
    return np.asarray(density)


def main() -> None:
    parser = argparse.ArgumentParser(description="Plots a gas's speeds against the Maxwell distribution.")
    parser.add_argument("picture", nargs="?", default="maxwell.png")
    picture = parser.parse_args().picture

    world, atoms = gas()
    start_energy, impacts = world.energy(), 0
    curve = np.linspace(0, 2.5 * START_SPEED, 200)
    # The start speed lies in the middle of a bin, so that round-off does not split it.
    edges = START_SPEED * np.arange(0.05, 2.5, 0.1)
    figure = Figure(figsize=(10, 3.2), layout="constrained")

    for place, time in enumerate(TIMES, start=1):
        impacts += world.run(time - world.time).impact_count
        speeds = np.linalg.norm(world.velocities(atoms), axis=1)
        axes = figure.add_subplot(1, len(TIMES), place)
        axes.hist(speeds, edges.tolist(), density=True, color="lightsteelblue", label=f"{len(atoms):,} atoms")
        axes.plot(curve, maxwell(curve), color="firebrick", label="Maxwell")
        axes.set(title=f"t = {time:g}, after {impacts:,} impacts", xlabel="speed")
    figure.axes[0].set_ylabel("probability density")
    figure.axes[-1].legend()

    figure.savefig(picture)
    print(f"Wrote {picture}. The energy changed by {world.energy() / start_energy - 1:.1e} of itself.")


if __name__ == "__main__":
    main()
