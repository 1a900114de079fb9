import copy
import pickle

import pytest
from numpy.testing import assert_array_equal

import prall
from prall import Body, Scene, Shape, World2


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", ["billiards", "gas3d", "stack"])
@pytest.mark.parametrize("duplicate", [through_pickle, copy.copy, copy.deepcopy])
def test_a_duplicate_goes_on_alone_with_the_same_bits(name, duplicate):
    world = Scene.built_in(name).build().world
    world.run(0.1)
    twin = duplicate(world)
    twin.run(0.1)
    assert type(twin) is type(world)
    assert twin.state_hash() != world.state_hash()
    world.run(0.1)
    assert twin.state_hash() == world.state_hash()


def test_scenes_and_simulations_pickle(tmp_path):
    scene = Scene.built_in("wedge")
    assert through_pickle(scene).to_toml() == scene.to_toml()
    simulation = scene.build()
    simulation.world.run(0.1)
    simulation.save(tmp_path / "wedge.prall")
    for twin in (through_pickle(simulation), through_pickle(Scene.load(tmp_path / "wedge.prall")).build()):
        assert (twin.find("ball"), twin.dt, twin.time) == (
            simulation.find("ball"),
            simulation.dt,
            simulation.time,
        )
        assert twin.world.state_hash() == simulation.world.state_hash()


def test_reports_pickle():
    world = Scene.built_in("gas").build().world
    counted, recorded = world.run(0.1), world.run(0.1, record=True)
    for report in (counted, recorded):
        twin = through_pickle(through_pickle(report))
        assert (twin.impact_count, twin.pair_tests, twin.skipped) == (
            report.impact_count,
            report.pair_tests,
            report.skipped,
        )
    assert len(twin.impacts().time) == recorded.impact_count > 0
    assert_array_equal(twin.impacts(), recorded.impacts())
    assert_array_equal(twin.events(), recorded.events())


def test_bodies_states_and_errors_pickle():
    world = World2()
    ball = world.add(through_pickle(Body.dynamic(Shape.ball(1), at=(1, 2))))
    assert_array_equal(through_pickle(world[ball]).position, (1, 2))
    assert isinstance(through_pickle(prall.StaleHandle("gone")), prall.StaleHandle)


def test_a_state_is_a_copy_that_pickles(world, v):
    ball = world.add(Body.dynamic(Shape.ball(0.5), velocity=v(2), mass=3))
    state = world[ball]
    world.step(1.0)
    twin = pickle.loads(pickle.dumps(state))
    assert (twin.pose.position[0], twin.kinetic_energy, twin.motion) == (0, 6, "dynamic")
    assert twin.shape == Shape.ball(0.5)
    assert repr(twin) == repr(state)
