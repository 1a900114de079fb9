from collections.abc import Callable

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prall import Body, Error, Shape, World, World3

MakeVector = Callable[..., tuple[float, ...]]
BALL = Shape.ball(0.5)


def test_a_keyword_overrides_the_preset_and_all_can_be_read(world: World, v: MakeVector) -> None:
    others = [world.add(Body.dynamic(BALL, at=v(x, 9))) for x in (0, 2)]
    body = Body.dynamic(BALL, friction=0, material="rubber", centre_of_mass=v(0.1), ignores=others)
    definition = world.definition(world.add(body))
    options = world.definition(world.add(definition)).options
    assert (options["restitution"], options["friction"], options["ignores"]) == (0.8, 0, others)
    assert_allclose(options["centre_of_mass"], v(0.1))


def test_a_stated_inertia_gives_the_angular_momentum() -> None:
    world = World3()
    top = world.add(Body.dynamic(BALL, mass=2, inertia=(2, 3, 4), spin=(1, 1, 1)))
    assert_allclose(world[top].inertia, np.diag([2, 3, 4]))
    assert_allclose([world[top].angular_momentum, world.angular_momentum()], [(2, 3, 4)] * 2)
    with pytest.raises(Error, match="3 moments"):
        world.add(Body.dynamic(BALL, inertia=1))


def test_a_floor_feels_the_weight_on_it(world: World, v: MakeVector) -> None:
    world.set_gravity(v(0, -10))
    floor = world.add(Body.fixed(Shape.plane(v(0, 1))))
    ball = world.add(Body.dynamic(BALL, at=v(0, 0.5), material="wood", mass=3))
    world.run(1.0)
    (contact,) = world.contacts_of(floor)
    assert (contact.a, contact.b, len(world.contacts())) == (ball, floor, 1)
    assert_allclose(contact.force, v(0, -30), atol=0.3)


def test_an_explosion_says_what_it_pushed(world: World, v: MakeVector) -> None:
    ball = world.add(Body.dynamic(BALL, at=v(3), mass=1))
    ((pushed, impulse),) = world.explode(v(), radius=10, strength=5)
    assert pushed == ball
    assert impulse[0] > 2
    assert_allclose(world[ball].velocity, impulse)


def test_a_body_is_changed_in_place(world: World, v: MakeVector) -> None:
    body = world.add(Body.fixed(BALL, one_way=v(0, 1), material="ice"))
    pair = Shape.compound([(v(), BALL), (v(2), BALL)])
    world.edit(body, shape=pair, motion="dynamic", one_way=None, lock=["y"], parts={1: {"sensor": True}})
    options = world.definition(body).options
    assert (options["lock"], options["friction_combine"], "one_way" in options) == (["y"], "min", False)
    assert options["parts"] == {1: {"sensor": True}}
    assert_allclose(world[body].centre, v())
    with pytest.raises(Error, match="friction"):
        world.edit(body, friction=-1)
