import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import prall
from prall import Pose, Shape, query

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
TETRAHEDRON = np.vstack([np.zeros(3), np.eye(3)])

# Each with its dimensions, its volume, and its height at x = z = 0.
SHAPES = [
    (Shape.ball(1), 2, math.pi, 1),
    (Shape.ball(1), 3, 4 * math.pi / 3, 1),
    (Shape.capsule(1, 2), 2, math.pi + 8, 3),
    (Shape.cylinder(1, 2), 3, 4 * math.pi, 2),
    (Shape.cuboid((1, 2, 3)), 3, 48, 2),
    (Shape.ellipsoid((1, 2, 3)), 3, 8 * math.pi, 2),
    (Shape.hollow_ball(2), 3, 0, 2),
    (Shape.arc(2, math.pi, 2 * math.pi), 2, 0, -2),
    (Shape.compound([(Pose((2, 0, 0), (0.5, 0.5, 0.5, 0.5)), Shape.hollow_cylinder(2.5, 1))]), 3, 0, 1.5),
    (Shape.plane((0, 1)), 2, 0, 0),
    (Shape.hull(TETRAHEDRON), 3, 1 / 6, 1),
    (Shape.polygon([*SQUARE[:3], (0, 0.5), SQUARE[3]]), 2, 3.5, 0.5),
    (Shape.contour(SQUARE), 2, 0, 1),
    (Shape.closed_contour(SQUARE), 2, 0, 1),
    (Shape.mesh([(-1, 2, -1), (1, 2, -1), (0, 2, 1)], [(0, 1, 2)]), 3, 0, 2),
    (Shape.heightfield([3, 1, 2], 1), 2, 0, 3),
    (Shape.heightfield([[3, 1, 2], [0, 0, 0]], 1), 3, 0, 3),
    (
        Shape.compound([((5, 0), Shape.ball(1)), (Pose((0, 0), math.pi / 2), Shape.cuboid((2, 1)))]),
        2,
        math.pi + 8,
        2,
    ),
    (Shape.hull(SQUARE).scaled((2, 3)), 2, 24, 3),
]


@pytest.mark.parametrize(("shape", "dimensions", "volume", "top"), SHAPES, ids=repr)
def test_a_shape_has_its_size_and_pickles(shape, dimensions, volume, top):
    up = np.eye(dimensions)[1]
    assert shape.volume(dimensions) == pytest.approx(volume)
    assert query.ray(query.Ray(10 * up, -up), shape, 0 * up).time == pytest.approx(10 - top)
    assert shape.outline(up).shape[1:] == (2, dimensions)
    assert pickle.loads(pickle.dumps(shape)) == shape


def test_bounds_centre_and_triangles():
    shape = Shape.hull(TETRAHEDRON)
    bounds = shape.bounds((1, 0, 0))
    assert_allclose([bounds.min, bounds.max, shape.centre_of_mass()], [(1, 0, 0), (2, 1, 1), [0.25] * 3])
    assert shape.triangles().shape == (4, 3, 3)


def test_a_pose_maps_rows_there_and_back():
    pose = Pose((1, 0), math.pi / 2)
    assert_allclose(pose.transform_point([(1, 1), (2, 3)]), [(0, 1), (-2, 2)], atol=1e-15)
    assert_allclose(pose.inverse_transform_point((-2, 2)), (2, 3))
    assert_allclose(pose.transform_vector((2, 3)), (-3, 2))


def test_a_geometry_file_loads(tmp_path):
    path = tmp_path / "solid.obj"
    path.write_text("o solid\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    with pytest.warns(UserWarning, match="`other` in `except` matches nothing"):
        assert len(Shape.load(path, only="sol*", except_=["other"]).triangles()) == 4
    assert Shape.load(str(path), fit="hull").volume() == pytest.approx(1 / 6)
    with pytest.raises(FileNotFoundError):
        Shape.load(tmp_path / "absent.obj")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Shape.ball(-1), "radius"),
        (lambda: Shape.ball(math.nan), "radius"),
        (lambda: Shape.cuboid((1, 1, 1, 1)), "2 or 3"),
        (lambda: Shape.plane((0, 0)), "normal"),
        (lambda: Shape.hull([(0, 0), (1,)]), "equal length"),
        (lambda: Shape.polygon([(0, 0), (1, 1), (1, 0), (0, 1)]), "cross"),
        (lambda: Shape.mesh(TETRAHEDRON, [(0, 1, -1)]), "-1"),
        (lambda: Shape.mesh(TETRAHEDRON, [(0, 1, 9)]), "9"),
        (lambda: Shape.heightfield([], 1), "heights"),
        (lambda: Shape.compound([]), "empty"),
        (lambda: Shape.compound([((0, 0), Shape.cylinder(1, 1))]), "3D shape"),
        (lambda: Shape.ball(1).volume(), "dimensions"),
    ],
)
def test_a_bad_shape_is_refused_at_once(make, message):
    with pytest.raises(prall.Error, match=message):
        make()
