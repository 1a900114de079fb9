from pathlib import Path

import pytest

import prall
from prall import Body, Scene, Shape, World2, World3

MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="10" tileheight="10">
<layer name="Clouds"><data encoding="csv">1</data></layer><objectgroup name="Things">
<object name="exit" type="Warp" y="20" width="30" height="5">
<properties><property name="to" value="cave"/></properties></object>
<object name="floor" y="50" width="30" height="10"/><object name="start" x="15" y="5"><point/></object>
</objectgroup></map>"""


@pytest.fixture
def path(tmp_path: Path) -> Path:
    (tmp_path / "cave.tmx").write_text(MAP)
    return tmp_path / "cave.tmx"


def test_one_call_gives_named_bodies_and_markers(path: Path) -> None:
    world = World2()
    level = world.add_level(path, except_=["Clouds"], scale=2, rule=[{"match": "floor", "restitution": 0.5}])
    door = level.bodies[level.find("exit")]
    assert (door.class_, door.properties, world[door.id].is_sensor) == ("Warp", {"to": "cave"}, True)
    assert level.marker("start").position.tolist() == [30, 10]

    hero = world.add(Body.dynamic(Shape.ball(2), at=level.marker("start").position, velocity=(0, 100)))
    world.run(1.0)
    assert world[hero].velocity.tolist() == pytest.approx([0, -50])
    with pytest.raises(KeyError):
        level.find("roof")


def test_a_bad_level_adds_nothing(path: Path) -> None:
    world = World2()
    with pytest.raises(prall.Error, match="the nearest is `cells`"):
        world.add_level(path, cels=True)
    with pytest.raises(prall.Error, match="friction"):
        world.add_level(path, cells=True, rule=[{"match": "floor", "friction": -1}])
    with pytest.raises(prall.Error, match="2D file"):
        World3().add_level(path)
    assert len(world) == 0


def test_a_scene_and_a_shape_take_the_same_choices(path: Path) -> None:
    simulation = Scene.from_dict({"dimensions": 2, "level": [{"path": path, "cells": True}]}).build()
    assert [body.name for body in simulation.levels[0].bodies.values()] == ["Clouds", "exit", "floor"]
    with pytest.warns(UserWarning, match="triggers"):
        assert Shape.load(path, cells=True, root=path.parent).volume() == 400
