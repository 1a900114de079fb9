import math

from numpy.testing import assert_allclose

from prall import Attractor, Body, Shape


def test_a_moon_circles_an_attractor(world, v):
    planet = world.add(Body.fixed(Shape.ball(0.5), at=v(5)))
    world.set_attractors([Attractor(v(), 1, planet)])
    moon = world.add(Body.dynamic(Shape.ball(0.1), at=v(6), velocity=v(0, 1)))
    world.run(1.0)
    assert_allclose(world[moon].position, v(5 + math.cos(1), math.sin(1)), atol=1e-3)
    assert [(each.strength, each.body) for each in world.attractors] == [(1, planet)]
