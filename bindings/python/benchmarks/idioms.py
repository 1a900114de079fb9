"""Times the calls that a game loop makes most, beside pymunk's. It needs `pip install . pymunk`."""

import time
import timeit
from typing import Any

import pymunk

from prall import Body, Shape, World2
from prall.query import Ray

ROUNDS, CALLS = 40, 2000

# What is done, and how in prall and in pymunk. Both worlds hold a ball at rest and a floor.
IDIOMS = [
    ("Read a position", "world[ball].position", "body.position"),
    ("Unpack a position", "x, y = world[ball].position", "x, y = body.position"),
    ("Read a velocity", "world[ball].velocity", "body.velocity"),
    ("Read an angle", "world[ball].rotation", "body.angle"),
    ("Set a velocity", "world.set_velocity(ball, (0, 0))", "body.velocity = (0, 0)"),
    ("Apply a force", "world.apply_force(ball, (0, 0))", "body.apply_force_at_local_point((0, 0))"),
    ("Step", "world.step(1 / 60)", "space.step(1 / 60)"),
    ("Loop over no impacts", "for impact in report.impacts(): pass", "body.each_arbiter(print)"),
    (
        "Cast a ray",
        "world.ray(Ray((0, 9), (0, -1)))",
        "space.segment_query_first((0, 9), (0, -9), 0, everything)",
    ),
    ("Add and remove a ball", "world.remove(world.add(Body.dynamic(circle, at=(5, 5))))", "add_and_remove()"),
]


def names() -> dict[str, Any]:
    """What the idioms use."""
    world, circle = World2(sleep=False), Shape.ball(0.5)
    world.add(Body.fixed(Shape.contour([(-9, 0), (9, 0)])))
    ball = world.add(Body.dynamic(circle, at=(0, 2)))
    space = pymunk.Space()
    space.add(pymunk.Segment(space.static_body, (-9, 0), (9, 0), 0))

    def add(position: tuple[float, float]) -> tuple[pymunk.Body, pymunk.Shape]:
        body = pymunk.Body(1, 1)
        body.position = position
        shape = pymunk.Circle(body, 0.5)
        space.add(body, shape)
        return body, shape

    ours = {
        "world": world,
        "ball": ball,
        "circle": circle,
        "report": world.step(1 / 60),
        "Body": Body,
        "Ray": Ray,
    }
    theirs = {"space": space, "body": add((0, 2))[0], "everything": pymunk.ShapeFilter()}
    return {**ours, **theirs, "add_and_remove": lambda: space.remove(*add((5, 5)))}


def microseconds(statements: list[str]) -> list[float]:
    """The processor time of one call of each, in its fastest round. They take turns, to meet the same load."""
    timers = [timeit.Timer(statement, timer=time.process_time, globals=names()) for statement in statements]
    rounds = [[timer.timeit(CALLS) for timer in timers] for _ in range(ROUNDS)]
    return [1e6 * min(times) / CALLS for times in zip(*rounds, strict=True)]


if __name__ == "__main__":
    print("| Idiom | prall, µs | pymunk, µs | Times as fast |\n|---|---|---|---|")
    for idiom, *statements in IDIOMS:
        ours, theirs = microseconds(statements)
        print(f"| {idiom} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |")
