import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prall import Body, Method, Motion, Pose, Shape, World2, World3

BALL = Shape.ball(0.5)


def test_a_bullet_stays_in_a_wedge_and_keeps_its_energy():
    world = World2()
    world.add(Body.fixed(Shape.closed_contour([(0, 0), (10, 0), (10, 2)])))
    ball = world.add(Body.dynamic(Shape.ball(0.05), at=(8, 0.5), velocity=(-1000, 3)))
    energy = world.energy()
    assert world.run(1.0).impact_count > 100
    x, y = world[ball].position
    assert 0 < y < x / 5 < 2
    assert world.energy() == pytest.approx(energy, rel=1e-12)


def test_a_body_reads_back_as_it_was_described(world, v):
    body = Body.dynamic(BALL, at=v(1, 2), velocity=v(3, 4), mass=2, layers=6, hits=5, user_data=2**64 - 1)
    state = world[world.add(body.replace(restitution=0.5, friction=0.25, lock_rotation=True))]
    assert (state.restitution, state.friction, state.is_rotation_locked) == (0.5, 0.25, True)
    assert_array_equal([state.position, state.centre, state.velocity], [v(1, 2), v(1, 2), v(3, 4)])
    assert (state.mass, state.kinetic_energy, state.shape, state.motion) == (2, 25, BALL, Motion.DYNAMIC)
    assert (state.layers, state.hits, state.user_data) == (6, 5, 2**64 - 1)
    assert_array_equal(world.momentum(), v(6, 8))


def test_rotations_are_angles_in_2d_and_quaternions_in_3d():
    flat, solid = World2(), World3()
    a, b = flat.add(Body.dynamic(BALL, rotated=0.25, spin=0.5)), solid.add(Body.dynamic(BALL, spin=(0, 0, 1)))
    flat.run(1.0)
    solid.run(1.0)
    assert flat[a].rotation == pytest.approx(0.75)
    assert_allclose(solid[b].rotation, (0, 0, math.sin(0.5), math.cos(0.5)))
    assert_allclose(solid[b].pose.transform_point((1, 0, 0)), (math.cos(1), math.sin(1), 0))


def test_a_world_is_a_collection_of_handles(world, v):
    first, second = (world.add(Body.dynamic(BALL, at=v(x))) for x in (0, 5))
    world.remove(first)
    assert (len(world), list(world), [body for body, _ in world.bodies()]) == (1, [second], [second])
    assert (first in world, second in world, "ball" in world) == (False, True, False)
    assert world.get(first) is None


def test_impulses_forces_and_torques():
    world = World2()
    ball = world.add(Body.dynamic(Shape.ball(1), mass=2))  # Its moment of inertia is 1.
    world.apply_impulse(ball, (2, 0))
    world.apply_impulse_at(ball, (0, 2), point=(1, 0))
    assert_allclose([*world[ball].velocity, world[ball].spin], (1, 1, 2))
    world.set_velocity(ball, (0, 0))
    world.set_spin(ball, 0)
    world.teleport(ball, (0, 0))
    world.apply_force(ball, (4, 0))
    world.apply_force_at(ball, (0, 2), point=(1, 0))
    world.apply_torque(ball, 1)
    world.step(0.5)
    assert_allclose([*world[ball].velocity, world[ball].spin], (1, 0.5, 1.5))


def test_a_bare_position_keeps_the_rotation():
    world = World2()
    paddle = world.add(Body.kinematic(Shape.cuboid((1, 1)), rotated=0.5))
    world.move_to(paddle, (3, 0))
    world.step(1.0)
    assert_allclose([*world[paddle].position, world[paddle].rotation], (3, 0, 0.5))
    world.teleport(paddle, Pose((0, 1), 0.25))
    assert_allclose([*world[paddle].position, world[paddle].rotation], (0, 1, 0.25))


def test_a_dead_ball_comes_to_rest_and_sleeps(world, v):
    world.set_gravity(v(0, -10))
    floor = world.add(Body.fixed(Shape.plane(v(0, 1))))
    ball = world.add(Body.dynamic(BALL, at=v(0, 1), restitution=0))
    events = world.run(3.0, record=True).events()
    assert "begin" in events.kind
    assert world[ball].is_asleep
    assert list(world.touching(ball)) == [floor]


@pytest.mark.parametrize(
    "separate",
    [
        lambda world, a, b: world.set_layers(a, layers=2, hits=2),
        lambda world, a, b: world.set_ignores(a, b),
        lambda world, a, b: world.set_target(a, world.add(Body.dynamic(BALL, at=(0, 9)))),
        lambda world, a, b: world.set_aimed_by(a, b),
    ],
)
def test_filters_let_a_pair_pass(separate):
    world = World2()
    a, b = world.add_many(Body.dynamic(BALL), at=[(0, 0), (3, 0)], velocity=[(5, 0), (0, 0)])
    assert world.copy().step(1.0).impact_count == 1
    separate(world, a, b)
    assert world.step(1.0).impact_count == 0


def test_a_sensor_reports_exact_times(world, v):
    sensor = world.add(Body.fixed(BALL, at=v(3), sensor=True))
    ball = world.add(Body.dynamic(BALL, velocity=v(1)))
    events = world.step(5.0).events()
    assert [(event.kind, event.a, event.b) for event in events] == [
        ("enter", sensor, ball),
        ("exit", sensor, ball),
    ]
    assert_allclose(events.time, [2, 4])
    assert_array_equal(world.report().events(), events)


@pytest.mark.parametrize("method", Method)
def test_every_method_swaps_equal_masses(method):
    world = World2(method=method.value, sleep=False)
    world.add_many(Body.dynamic(BALL), at=[(0, 0), (2.01, 0)], velocity=[(1, 0), (0, 0)])
    report = world.run(2.0, record=True)
    assert (world.method, world.may_sleep) == (method, False)
    assert_allclose(world.velocities(), [(0, 0), (1, 0)], atol=0.02)
    assert report.corrections().overshoot.shape == (int(method in ("correct", "uncorrected")), 2, 2)


def test_lost_time_is_counted_and_warned_of():
    world = World2()
    world.add(Body.fixed(Shape.closed_contour([(-1, -1), (1, -1), (1, 1), (-1, 1)])))
    world.add(Body.dynamic(BALL, velocity=(1e9, 0)))
    with pytest.warns(RuntimeWarning, match="lost time"):
        assert world.step(1.0).stalls == 1
    assert np.abs(world.positions()).max() <= 0.5 + 1e-6


def test_a_vector_of_a_state_serves_as_a_plain_array():
    world = World2()
    position = world[world.add(Body.dynamic(Shape.ball(1), at=(3, 4)))].position
    x, y = position
    assert (x, y, repr(position)) == (3, 4, "array([3., 4.])")
    assert type(position * 2) is type(pickle.loads(pickle.dumps(position))) is np.ndarray
    assert type(position @ position) is type(position.sum()) is np.float64
    assert np.linalg.solve(2 * np.eye(2), position).tolist() == [1.5, 2]
    assert [row.shape for row in position.reshape(2, 1)] == [(1,), (1,)]
    position += 1
    assert position.tolist() == [4, 5]
