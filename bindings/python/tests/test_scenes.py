import numpy as np
import pytest
from numpy.testing import assert_allclose

import prall
from prall import Body, Scene, Shape

PUCK = """
dimensions = 2
time = 2

[[body]]
name = "puck"
shape = { type = "ball", radius = 0.5 }
velocity = [3, 0]
"""


@pytest.mark.parametrize("name", Scene.built_in_names())
def test_a_built_in_scene_is_the_same_through_a_dict(name):
    scene = Scene.built_in(name)
    worlds = [each.build().world for each in (scene, Scene.from_dict(scene.to_dict()))]
    for world in worlds:
        world.step(1 / 60)
    assert worlds[0].dimensions == scene.dimensions
    assert worlds[0].state_hash() == worlds[1].state_hash()


def test_a_scene_runs_for_its_time():
    simulation = Scene.parse(Scene.parse(PUCK).to_json(), "json").build()
    simulation.run()
    assert_allclose(simulation.world[simulation.find("puck")].position, (6, 0))


def test_a_dict_may_hold_arrays():
    keys = Scene.parse(PUCK).to_dict()
    keys["body"][0] |= {"position": np.array([1, 2]), "mass": np.float32(2)}
    world = Scene.from_dict(keys).build().world
    assert (world.positions().tolist(), world.masses().tolist()) == ([[1, 2]], [2])


def test_paths_start_at_the_scene_file(tmp_path):
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    path = tmp_path / "level.toml"
    path.write_text('dimensions = 3\n[[body]]\nshape = { type = "file", path = "floor.obj" }')
    scene = Scene.load(path)
    absolute = {"dimensions": 3, "body": [{"shape": {"type": "file", "path": tmp_path / "floor.obj"}}]}
    for each in (scene, Scene.from_dict(scene.to_dict(), scene.folder), Scene.from_dict(absolute)):
        assert each.build().world.rays((0.2, 1, 0.2), (0, -1, 0)).time == [1]


def test_a_saved_simulation_goes_on_with_its_names(tmp_path):
    simulation = Scene.parse(PUCK).build()
    simulation.world.run(1.0)
    simulation.save(tmp_path / "half.prall")
    loaded = Scene.load(tmp_path / "half.prall").build()
    assert loaded.world.state_hash() == simulation.world.state_hash()
    assert loaded.find("puck") == simulation.find("puck")
    with pytest.raises(OSError, match="absent"):
        simulation.save(tmp_path / "absent" / "half.prall")


def test_names_follow_the_world():
    simulation = Scene.built_in("gas").build()
    cold = simulation.ids("cold")
    assert (len(cold), simulation.name(cold[1])) == (600, "cold_1")
    simulation.world.remove(cold[0])
    assert simulation.name(simulation.world.add(Body.fixed(Shape.ball(1)))) == ""
    assert len(simulation.ids("cold")) == 599
    with pytest.raises(KeyError, match="cold_0"):
        simulation.find("cold_0")
    with pytest.raises(KeyError, match="warm"):
        simulation.ids("warm")


def test_a_handler_may_ask_for_names():
    simulation, names = Scene.built_in("wedge").build(), set()
    simulation.world.step_with(0.1, lambda hit: names.update(map(simulation.name, (hit.a, hit.b))))
    assert names == set(map(simulation.name, simulation.ids()))


def test_rooms_and_portals_have_their_names():
    scene = Scene.built_in("house")
    keys, simulation = scene.to_dict(), scene.build()
    assert simulation.room_name(1) == keys["room"][1]["name"]
    simulation.world.set_portal_closed(0, True)
    wall = simulation.world.portal_wall(0)
    assert simulation.name(wall) == simulation.portal_name(0) == keys["portal"][0]["name"]


def test_errors_name_the_place(tmp_path):
    path = tmp_path / "puck.toml"
    path.write_text(PUCK.replace("velocity", "velocty"))
    with pytest.raises(prall.Error, match=r"puck\.toml:8:.*nearest is `velocity`"):
        Scene.load(path)
    with pytest.raises(prall.Error, match=r"^`gravty`"):
        Scene.from_dict({"dimensions": 2, "gravty": [0, 1]})
    with pytest.raises(prall.Error, match="wedge"):
        Scene.built_in("wegde")
    with pytest.raises(FileNotFoundError):
        Scene.load(tmp_path / "absent.toml")
