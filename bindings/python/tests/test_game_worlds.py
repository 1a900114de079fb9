import math

import pytest
from numpy.testing import assert_allclose

import prall
from prall import Body, Exclusion, Shape, Viewer, World2

BALL = Body.dynamic(Shape.ball(0.25))


@pytest.fixture
def house():
    """Rooms 0 and 1, with portal 0 between them at x = 5."""
    world = World2()
    rooms = [world.add_room(Shape.cuboid((5, 5)), (x, 0)) for x in (0, 10)]
    world.add_portal(rooms, [(5, -1), (5, 1)])
    return world


def test_a_body_crosses_an_open_portal(house):
    ball = house.add(BALL.replace(velocity=(10, 0)))
    assert house.step(1.0).events().tolist() == [("portal", 0.5, 0, ball, 0, 1, -1)]
    assert (house.room_of(ball), house.rooms_of(ball), list(house.bodies_in_room(1))) == (1, [1], [ball])
    assert (house.room_at((1, 1)), house.room_at((99, 0))) == (0, None)
    ((_, portal),) = house.portals()
    assert (portal.between, list(portal.normal)) == ((0, 1), [1, 0])
    assert_allclose([room.pose.position for _, room in house.rooms()], [(0, 0), (10, 0)])


def test_a_closed_portal_stops_bodies_and_sight(house):
    ball, eye = house.add(BALL.replace(velocity=(10, 0))), house.add_viewer(Viewer((0, 0), (1, 0), 1))
    assert (house.rooms_seen(eye), house.portal_wall(0)) == ([0, 1], None)
    house.set_portal_closed(0, True)
    (impact,) = house.step(1.0).impacts()
    assert {impact.a, impact.b} == {ball, house.portal_wall(0)}
    assert house.rooms_seen(eye) == [0]


@pytest.mark.parametrize("number", [-1, 2])
def test_an_unknown_room_or_portal_is_refused(house, number):
    with pytest.raises(prall.Error, match="room"):
        house.add_portal((0, number), [(5, 2), (5, 3)])
    with pytest.raises(prall.Error, match="portal"):
        house.set_portal_closed(number, True)


def test_pairs_out_of_view_are_skipped(world, v):
    a, _ = world.add_many(BALL, [v(50), v(51)], velocity=[v(1), v(-1)])
    eye = world.add_viewer(Viewer(v(), v(1), math.pi / 2))
    world.set_exclusion(Exclusion(outside_view=True))
    assert world.exclusion == Exclusion(outside_view=True)
    assert world.copy().step(1.0).impact_count == 1

    world.set_viewer(eye, Viewer(v(), v(-1), math.pi / 2))
    assert [(id, tuple(viewer.direction)) for id, viewer in world.viewers()] == [(eye, v(-1))]
    exempted = world.copy()
    exempted.set_exempt(a, True)
    assert exempted.step(1.0).impact_count == 1

    report = world.step(1.0)
    assert (report.impact_count, report.skipped.bodies_outside_view, world.is_excluded(a)) == (0, 2, True)
    world.remove_viewer(eye)
    with pytest.raises(prall.StaleHandle):
        world.remove_viewer(eye)


def test_a_world_wraps_on_the_axes_that_it_is_given(world, v):
    world.set_wrap(v(0, 0), v(10, 0), "x")
    ball = world.add(Body.dynamic(Shape.ball(0.5), at=v(9, 0), velocity=v(3, 20)))
    world.step(1)
    assert world[ball].position == pytest.approx(v(2, 20))
    assert world.wrap[2] == "x"
    with pytest.raises(ValueError, match="too large"):
        world.add(Body.dynamic(Shape.ball(6)))
    with pytest.raises(ValueError, match="axes"):
        world.set_wrap(v(0, 0), v(10, 0), "w")
    world.set_wrap()
    assert world.wrap is None
