import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prall import Aabb, Body, Filter, Mover, PairFinder, Shape, Site, query
from prall.query import Ray, Sweep

BALL = Shape.ball(1)


@pytest.fixture
def row(world, v):
    """Balls at x = 5, 10 and 15, each on its own layer."""
    return [world.add(Body.dynamic(BALL, at=v(5 + 5 * n), layers=1 << n, user_data=n)) for n in range(3)]


def test_queries_without_a_world(v):
    box = Shape.cuboid(np.ones(len(v())))
    gap = query.distance(BALL, v(), box, v(5))
    assert (gap.distance, gap.site_a, gap.site_b) == (3, Site.CONVEX, Site.CONCAVE)
    assert_allclose([gap.point_a, gap.point_b, gap.normal], [v(1), v(4), v(1)])
    assert [query.overlap(BALL, v(), box, v(x)) for x in (2, 2.1)] == [True, False]
    assert [query.contains(box, v(5), v(x)) for x in (5, 0)] == [True, False]
    assert query.nearest_point(box, v(), v(0.75)).distance == -0.25
    assert query.cast(Sweep(BALL, v(), v(2)), Sweep(box, v(5), v(-1)), 9).time == pytest.approx(1)
    assert query.cast(Sweep(BALL, v(), v(2)), Sweep(box, v(5)), 1) is None
    (contact,) = query.contacts(box, v(), box, v(1.5))
    assert [point.distance for point in contact.points] == pytest.approx([-0.5] * 2 ** (len(v()) - 1))


def test_rays_and_casts(world, v, row):
    ray, sweep = Ray(v(), v(1)), Sweep(BALL, v(), v(1))
    assert [(body, hit.time) for body, hit in world.ray_all(ray)] == list(zip(row, (4, 9, 14), strict=True))
    assert [body for body, _ in world.cast_all(sweep, 10)] == row[:2]
    assert [world.ray_any(ray), world.ray_any(Ray(v(), v(1), until=3))] == [True, False]
    assert [world.cast_any(sweep, 4), world.cast_any(sweep, 2)] == [True, False]
    world.set_velocity(row[0], v(-2))
    assert [world.cast(sweep, 9)[1].time, world.cast_ahead(sweep, 9)[1].time] == pytest.approx([3, 1])


def test_nearness_and_overlap(world, v, row):
    body, gap = world.nearest(BALL, v(10, 5))
    assert (body, gap.distance) == (row[1], 3)
    assert world.nearest_point(v(20))[0] == row[2]
    assert world.nearest_point(v(20), within=1) is None
    assert list(world.containing(v(10))) == [row[1]]
    assert sorted(world.overlapping(Shape.ball(2), v(7.5))) == row[:2]
    assert not world.overlaps_any(BALL, v(7.5))
    assert sorted(world.in_region(Aabb(v(8, -1), v(20, 1)))) == row[1:]
    world.teleport(row[2], v(11))
    assert world.overlapping_pairs().tolist() == [row[1:]]


def test_filters(world, v, row):
    sensor = world.add(Body.fixed(BALL, at=v(2), sensor=True))
    expected = [
        (None, row[0]),
        (Filter(sensors=True), sensor),
        (Filter(layers=4), row[2]),
        (Filter(except_=row[0]), row[1]),
        (Filter(except_=row[:2]), row[2]),
        (Filter(like=row[0]), row[1]),
        (Filter(only=lambda body, state: state.user_data == 2), row[2]),
    ]
    for filter, body in expected:
        assert world.ray(Ray(v(), v(1)), filter)[0] == body
        assert set(world.rays(np.tile(v(), (600, 1)), v(1), filter=filter).body) == {body}


def test_a_predicate_may_read_the_world_but_not_change_it(world, v, row):
    assert world.ray(Ray(v(), v(1)), Filter(only=lambda body, _: world[body].user_data))[0] == row[1]
    with pytest.raises(RuntimeError, match="busy"):
        world.rays(np.tile(v(), (600, 1)), v(1), filter=Filter(only=lambda body, _: world.remove(body)))
    assert list(world) == row


def test_the_pair_finder_agrees_with_trying_all_pairs(world):
    low = np.random.default_rng(0).uniform(0, 6, (60, world.dimensions))
    expected = {(a, b) for a, b in itertools.combinations(range(60), 2) if (abs(low[a] - low[b]) <= 1).all()}
    assert expected
    assert set(map(tuple, PairFinder().find(low, low + 1))) == expected


def test_the_mover_slides_along_the_floor_to_a_wall(world, v):
    floor = world.add(Body.fixed(Shape.plane(v(0, 1))))
    wall = world.add(Body.fixed(Shape.plane(v(-1)), at=v(5)))
    slide = Mover().slide(world, BALL, v(0, 2), by=v(10, -10))
    assert_allclose(
        [slide.position, slide.path[-1], slide.clip(v(3, -3))], [v(4, 1), v(4, 1), v()], atol=1e-6
    )
    assert (slide.is_grounded, slide.ground.body, slide.is_stuck) == (True, floor, False)
    assert [hit.body for hit in slide.hits] == [floor, wall]

    hero = world.add(Body.kinematic(BALL, at=v(0, 2)))
    Mover().drive(world, hero, by=v(10, -10))
    world.step(1 / 60)
    assert_allclose(world[hero].position, v(4, 1), atol=1e-6)
