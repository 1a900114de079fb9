import pytest
from numpy.testing import assert_allclose

import prall
from prall import Body, Shape


@pytest.fixture
def pair(world, v):
    """The first ball hits the second at time 1."""
    return world.add_many(Body.dynamic(Shape.ball(0.5), user_data=7), [v(), v(2)], velocity=[v(1), v()])


def test_a_handler_sees_the_impact_and_sets_its_outcome(world, v, pair):
    a, b = pair

    def kick(collision):
        assert (collision.time, collision.other(a), collision.user_data(b)) == (pytest.approx(1), b, 7)
        seen = [collision.centre(a), collision.velocity_before(b), collision.velocity_after(b)]
        assert_allclose(seen, [v(1), v(), v(1)])
        collision.set_velocity(b, v(5))

    world.step_with(2.0, kick)
    assert_allclose(world[b].position, v(7))


def test_a_handler_lets_bodies_pass(world, v, pair):
    assert world.run(4.0, handler=lambda collision: collision.pass_()).impact_count == 0
    assert_allclose(world.positions(), [v(4), v(2)])


def test_a_handler_removes_a_body(world, pair):
    world.step_with(2.0, lambda collision: collision.remove(pair[1]))
    assert list(world) == [pair[0]]


@pytest.mark.parametrize(
    ("misuse", "error"),
    [
        (lambda world, collision: 1 / 0, ZeroDivisionError),
        (lambda world, collision: world.step(1.0), RuntimeError),
        (lambda world, collision: world.remove(collision.a), RuntimeError),
        (lambda world, collision: world[collision.a], RuntimeError),
        (
            lambda world, collision: collision.set_velocity(collision.a, [float("nan")] * world.dimensions),
            prall.Error,
        ),
        (lambda world, collision: collision.centre(99), prall.Error),
    ],
)
def test_a_failing_handler_ends_the_run_after_a_whole_step(world, pair, misuse, error):
    undisturbed = world.copy()
    with pytest.raises(error):
        world.run(9.0, dt=0.75, handler=lambda collision: misuse(world, collision))
    undisturbed.run(1.5, dt=0.75)
    assert world.state_hash() == undisturbed.state_hash()


def test_a_kept_collision_can_be_read_but_not_changed(world, v, pair):
    kept = []
    world.step_with(2.0, kept.append)
    assert_allclose(kept[0].point, v(1.5))
    with pytest.raises(RuntimeError, match="is over"):
        kept[0].pass_()
