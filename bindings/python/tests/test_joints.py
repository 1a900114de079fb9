import math
import pickle

import pytest

from prall import Body, Error, Joint, JointKind, Scene, Shape, StaleHandle, World2, World3


def test_a_motor_turns_a_door_to_its_limit() -> None:
    world = World3()
    door = world.add(Body.dynamic(Shape.cuboid((0.5, 1, 0.05)), at=(0.5, 0, 0)))
    hinge = world.add_joint(Joint.hinge(door, None, (0, 0, 0), (0, 1, 0), limits=(0, 1.6), motor=(2, 100)))
    world.run(1.0)
    assert world.joint(hinge).kind == JointKind.HINGE
    assert world.joint(hinge).value == pytest.approx(1.6)
    world.set_motor(hinge, (-1, 100))
    world.set_limits(hinge, None)
    copy = pickle.loads(pickle.dumps(world))
    copy.run(2.0)
    assert copy.joint(hinge).value == pytest.approx(-0.4, abs=1e-3)


def test_a_rod_reports_its_force_and_a_weaker_one_breaks() -> None:
    world = World2(gravity=(0, -10))
    loads = [world.add(Body.dynamic(Shape.ball(0.1), at=(x, -1), mass=2)) for x in (0, 5)]
    strong = world.add_joint(Joint.rod(loads[0], None, (0, -1), (0, 0), break_force=21))
    weak = world.add_joint(Joint.rod(loads[1], None, (5, -1), (5, 0), break_force=19))
    events = world.run(1.0, record=True).events()
    assert (list(events.kind), list(events.a)) == (["break"], [weak])
    assert world.joint(strong).force == pytest.approx([0, 20])
    world.remove(loads[1])
    assert world.joints() == [strong]
    with pytest.raises(StaleHandle):
        world.joint(weak)


def test_a_gear_and_a_moved_anchor() -> None:
    world = World2()
    wheels = [world.add(Body.dynamic(Shape.ball(0.4), at=(x, 0))) for x in (0, 1)]
    first = world.add_joint(Joint.hinge(wheels[0], None, (0, 0), motor=(math.pi, 1e6)))
    second = world.add_joint(Joint.hinge(wheels[1], None, (1, 0)))
    world.add_joint(Joint.gear(first, second, -3))
    world.move_anchor(second, (2, 0))
    world.run(1.0)
    assert world.joint(second).value == pytest.approx(-3 * math.pi)
    assert world[wheels[1]].position == pytest.approx([2, 0])


def test_bad_joints_name_the_key() -> None:
    world = World2()
    body = world.add(Body.dynamic(Shape.ball(0.1)))
    with pytest.raises(Error, match="`limits`"):
        world.add_joint(Joint.hinge(body, None, (0, 0), limits=(1, -1)))
    with pytest.raises(Error, match="`cone`"):
        world.add_joint(Joint.weld(body, None, (0, 0), cone=1))
    assert world.joints() == []


def test_a_scene_names_its_joints() -> None:
    simulation = Scene.built_in("pendulum").build()
    assert simulation.joint_name(simulation.find_joint("elbow")) == "elbow"
    assert simulation.run().strains == 0
