"""Bounding volumes, sectors and the formulas of an impact."""

import math
import pickle

import pytest
from numpy.testing import assert_allclose

import prall
from prall import Body, BoundingSphere, Obb, Pose, Sectors, Shape, response


def test_a_sphere_is_the_smallest_around_its_points(v):
    sphere = BoundingSphere.from_points([v(-1), v(3), v(1, 1)])
    assert_allclose([*sphere.centre, sphere.radius], [*v(1), 2], atol=1e-9)
    assert sphere.contains(v(2.9))
    assert [sphere.placed(v(x)).overlaps(sphere) for x in (3.9, 4.1)] == [True, False]
    assert pickle.loads(pickle.dumps(sphere)).radius == sphere.radius


def test_a_box_follows_its_object():
    fitted = Obb.from_shape(Shape.capsule(0.5, 2), dimensions=2)
    lying = pickle.loads(pickle.dumps(fitted.scaled((1, 2)).placed(Pose((10, 0), math.pi / 2))))
    assert lying.contains((14.5, 0))
    assert not lying.overlaps(fitted)
    assert_allclose(lying.bounds().max, (15, 0.5), atol=1e-9)


@pytest.mark.parametrize("counts", [(4, 2), (4, 2, 3)])
def test_sectors_are_made_again_from_their_text(counts):
    sectors = Sectors((0, 0, 0), (8, 8, 8), counts)
    for twin in eval(repr(sectors)), pickle.loads(pickle.dumps(sectors)):
        assert (twin.counts, twin.is_terrain) == (sectors.counts, len(counts) == 2)
        assert twin.sector_at((3, 5, 7)) == sectors.sector_at((3, 5, 7))


def test_a_world_knows_what_is_in_its_sectors():
    world = prall.World2()
    world.set_sectors(Sectors((0, 0), (4, 2), (4, 2)))
    ball = world.add(Body.dynamic(Shape.ball(0.2), at=(2, 0.5)))
    assert (world.sectors_of(ball), list(world.bodies_in_sector(5))) == ([5, 6], [ball])
    assert world.sectors().place(6) == (2, 1, 0)
    assert_allclose(world.sectors().sector_bounds(6).min, (2, 0))
    world.set_sectors(None)
    assert world.stated_sectors is None


def test_the_formulas_agree_with_a_world(world, v):
    balls = world.add_many(Body.dynamic(Shape.ball(0.5), restitution=0.9), at=[v(0), v(2)], mass=[2, 5])
    before = [v(4), v(-1)]
    world.set_velocities(balls, before)
    (impact,) = world.step(1).impacts()
    assert_allclose(response.collide((2, 5), before, v(3), 0.9), world.velocities(balls))
    assert_allclose(response.collide_on_line((2, 5), (4, -1), 0.9), world.velocities(balls)[:, 0])
    assert_allclose(response.impulse(5, 1 / 2 + 1 / 5, 0.9), impact.impulse)


def test_reflections(v):
    assert_allclose([response.reflect(v(3, -4), v(0, 2)), response.reflect_axis(v(3, -4), 1)], [v(3, 4)] * 2)
    assert_allclose(response.reflect_lossy(v(3, -4), v(0, 1), 0.5), v(3, 2))
    assert_allclose(response.split(v(3, -4), v(0, 1)), [v(0, -4), v(3, 0)])
    assert_allclose(response.collision_plane((0, 0, 1)), [(1, 0, 0), (0, 1, 0)])


@pytest.mark.parametrize(
    ("mistake", "name"),
    [
        (lambda: response.reflect((1, 0), (0, 0)), "normal"),
        (lambda: response.reflect_axis((1, 0), 2), "axis"),
        (lambda: response.collide_on_line((0, 1), (1, 0), 1), "masses"),
        (lambda: response.impulse(math.nan, 1, 1), "closing_speed"),
        (lambda: BoundingSphere((0, 0), -1), "radius"),
        (lambda: BoundingSphere((0, 0), 1).overlaps(BoundingSphere((0, 0, 0), 1)), "other"),
        (lambda: Obb.from_points([(0, math.inf)]), "points"),
        (lambda: Sectors((0, 0), (1, 1), (2, 2)).place(4), "sector"),
        (lambda: prall.World3().set_sectors(Sectors((0, 0), (1, 1), (2, 2))), "sectors"),
    ],
)
def test_a_mistake_is_named(mistake, name):
    with pytest.raises(prall.Error, match=f"`{name}`"):
        mistake()
