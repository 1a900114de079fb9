import math

import numpy as np
import pytest

import prall
from prall import Aabb, Body, Exclusion, Mover, Pose, Shape, Viewer, World2, World3, query
from prall.query import Ray, Sweep

BALL = Shape.ball(0.5)
NAN = (math.nan, 0)

BAD_VALUES = [
    (lambda world: world.add(Body.dynamic(BALL, at=NAN)), "position"),
    (lambda world: world.add(Body.dynamic(BALL, at=(1, 2, 3))), r"2 numbers.*\(3,\)"),
    (lambda world: world.add(Body.dynamic(BALL, mass=0)), "mass"),
    (lambda world: world.add(Body.dynamic(BALL, layers=-1)), "layers"),
    (lambda world: world.add(Body.dynamic(BALL, combine="most")), "mean, min"),
    (lambda world: world.add(Body.dynamic(Shape.cylinder(1, 1))), "3D shape"),
    (lambda world: world.add_many(Body.dynamic(BALL), np.zeros((2, 5))), r"\(2, 5\)"),
    (lambda world: world.add_many(Body.dynamic(BALL), np.zeros((3, 2)), mass=[1, 2]), "2 rows"),
    (lambda world: world.add_many(Body.dynamic(Shape.capsule(1, 1)), (0, 0), radius=1), "ball"),
    (lambda world: world.set_velocities([0], np.zeros((2, 2))), "2 rows"),
    (lambda world: world.positions([[0]]), "flat"),
    (lambda world: world.set_velocity(0, NAN), "velocity"),
    (lambda world: world.set_spin(0, (1, 2)), "one number"),
    (lambda world: world.teleport(0, Pose((0, 0), math.nan)), "rotation"),
    (lambda world: world.move_to(0, (1, 1)), "kinematic"),
    (lambda world: world.set_gravity(NAN), "gravity"),
    (lambda world: world.set_method("magic"), "predict"),
    (lambda world: world.step(-1), "dt"),
    (lambda world: world.step(math.nan), "dt"),
    (lambda world: world.run(math.inf), "time"),
    (lambda world: world.run(1, dt=0), "dt"),
    (lambda world: world.ray(Ray(NAN, (1, 0))), "origin"),
    (lambda world: world.rays((0, 0), (1, 0), until=math.nan), "row 0"),
    (lambda world: world.cast(Sweep(BALL, (0, 0), NAN), 1), "velocity"),
    (lambda world: world.in_region(Aabb(NAN, (1, 1))), "region"),
    (lambda world: world.apply_impulses([0, 0], (7e29, 0)), "row 1"),
    (lambda world: Pose((0, 0)).transform_point([(0, 0), NAN]), "point"),
    (lambda world: Mover().slide(world, BALL, (5, 5), (1, 0)).clip(NAN), "velocity"),
    (lambda world: prall.Scene.from_dict({"dimensions": 2, "gravity": NAN}), "NaN"),
    (lambda world: world.room_at(NAN), "point"),
    (lambda world: world.add_viewer(Viewer((0, 0), (1, 0), 90)), "field_of_view"),
    (lambda world: world.set_exclusion(Exclusion(share=2)), "share"),
    (lambda world: Mover(skin=-1).slide(world, BALL, (5, 5), (1, 0)), "skin"),
    (lambda world: query.distance(BALL, (0, 0), BALL, (0, 0, 0)), "pose_b"),
    (lambda world: prall.PairFinder().find([NAN, (0, 0)], (1, 1)), "box"),
    (lambda world: World3.restore(world.snapshot()), "2 dimensions"),
    (lambda world: World2.restore(world.snapshot()[:-1]), "snapshot"),
]

BAD_TYPES = [
    (lambda world: prall.World(), "World2"),
    (lambda world: world.add(BALL), "prall.Body"),
    (lambda world: world.add(Body.dynamic(0.5)), "prall.Shape"),
    (lambda world: Body.dynamic(BALL, position=(0, 0)), "'at'"),
    (lambda world: Body.dynamic(BALL, velocty=(0, 0)), "'velocity'"),
    (lambda world: Body.dynamic(BALL, mass=1, density=1), "not both"),
    (lambda world: world.set_velocity(0, None), "numbers"),
    (lambda world: world.set_velocity(0, ["1", "2"]), "numbers"),
    (lambda world: world.set_velocities([0], np.ones((1, 2), complex)), "numbers"),
    (lambda world: world.positions([0.0]), "whole numbers"),
    (lambda world: world.positions(np.array([True])), "whole numbers"),
    (lambda world: world.remove("ball"), "integer"),
    (lambda world: world.step_with(1, None), "callable"),
    (lambda world: world.ray((0, 0), (1, 0)), "prall"),
]


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [(prall.Error, *case) for case in BAD_VALUES] + [(TypeError, *case) for case in BAD_TYPES],
)
def test_bad_input_is_explained_and_changes_nothing(error, call, message):
    world = World2()
    world.add(Body.dynamic(BALL, velocity=(1, 0)))
    before = world.snapshot()
    with pytest.raises(error, match=message):
        call(world)
    assert world.snapshot() == before


@pytest.mark.parametrize(
    "use",
    [
        lambda world, body: world[body],
        lambda world, body: world.remove(body),
        lambda world, body: world.teleport(body, (0, 0)),
        lambda world, body: world.apply_force(body, (0, 0)),
        lambda world, body: world.set_user_data(body, 1),
        lambda world, body: world.touching(body),
        lambda world, body: world.room_of(body),
        lambda world, body: world.velocities([body]),
        lambda world, body: Mover().drive(world, body, (1, 0)),
    ],
)
def test_a_removed_handle_never_names_a_later_body(use):
    world = World2()
    removed = world.add(Body.dynamic(BALL))
    world.remove(removed)
    world.add(Body.dynamic(BALL))
    for body in (removed, -1):
        with pytest.raises(prall.StaleHandle):
            use(world, body)


def test_errors_are_ordinary_exceptions():
    assert issubclass(prall.Error, ValueError)
    assert issubclass(prall.StaleHandle, prall.Error)
    assert issubclass(prall.StaleHandle, KeyError)
