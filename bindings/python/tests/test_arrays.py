import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prall
from prall import Body, Shape, World2, query

BALL = Body.dynamic(Shape.ball(0.25))


@pytest.fixture
def places(world, v):
    return np.array([v(x) for x in range(5)], float)


def test_bulk_calls_give_the_bits_of_single_ones(world, places):
    single, random = world.copy(), np.random.default_rng(0)
    velocities, masses, radii = (
        random.normal(size=places.shape),
        random.uniform(1, 2, 5),
        random.uniform(0.2, 0.4, 5),
    )
    ids = world.add_many(BALL, places, velocity=velocities, mass=masses, radius=radii)
    world.apply_impulses(ids, places)
    world.apply_forces(ids, places[1])
    for place, velocity, mass, radius in zip(places, velocities, masses, radii, strict=True):
        body = single.add(Body.dynamic(Shape.ball(radius), at=place, velocity=velocity, mass=mass))
        single.apply_impulse(body, place)
        single.apply_force(body, places[1])
    world.run(1.0)
    single.run(1.0)
    assert world.state_hash() == single.state_hash()


def test_columns_agree_with_states(world, places):
    spin = 2 if world.dimensions == 2 else (1, 2, 3)
    ids = world.add_many(BALL, places, velocity=places + 1, spin=spin)
    world.step(0.1)
    columns = {
        "position": world.positions,
        "velocity": world.velocities,
        "rotation": world.rotations,
        "spin": world.spins,
        "mass": world.masses,
        "kinetic_energy": world.kinetic_energies,
    }
    assert_array_equal(world.ids(), ids)
    for name, column in columns.items():
        expected = [getattr(world[body], name) for body in ids]
        assert_array_equal(column(), expected)
        assert_array_equal(column(ids[::-1]), expected[::-1])


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda rows: rows.astype(np.float32),
        lambda rows: rows.astype(np.uint8),
        lambda rows: rows.astype(">f8"),
        lambda rows: np.repeat(rows, 2, axis=0)[::2],
    ],
)
def test_any_layout_and_number_type_serves(world, places, convert):
    ids = world.add_many(BALL, convert(places))
    world.set_velocities(ids.astype(np.int32), convert(places))
    assert_array_equal([world.positions(), world.velocities()], [places, places])


def test_no_rows(world):
    ids = world.add_many(BALL, np.empty((0, world.dimensions)))
    world.set_velocities(ids, [])
    world.remove_many([])
    assert world.positions().shape == world.rays([], []).point.shape == (0, world.dimensions)
    assert world.step(1.0).impacts().point.shape == (0, world.dimensions)
    assert world.overlapping_pairs().shape == (0, 2)


def test_fixed_and_kinematic_bodies_can_be_edited_in_bulk(world, v):
    wall, paddle = world.add(Body.fixed(BALL.shape)), world.add(Body.kinematic(BALL.shape))
    world.set_positions([wall, paddle], [v(1), v(2)])
    world.set_velocities([paddle], v(3))
    with pytest.raises(prall.Error, match="row 1"):
        world.set_velocities([paddle, wall], v(4))
    assert_array_equal([world.positions(), world.velocities()], [[v(1), v(2)], [v(), v(3)]])


def test_added_bodies_can_name_others(world, places):
    shooter = world.add(BALL)
    assert len(world.add_many(BALL.replace(ignores=shooter, aimed_by=shooter, target=shooter), places)) == 5
    world.remove(shooter)
    with pytest.raises(prall.StaleHandle):
        world.add_many(BALL.replace(ignores=shooter), places)
    assert len(world) == 5


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e300])
@pytest.mark.parametrize(
    "call", ["add_many", "set_positions", "set_velocities", "apply_impulses", "apply_forces"]
)
def test_a_bad_row_is_named_and_nothing_changes(world, places, call, bad):
    ids = world.add_many(BALL, places)
    before = world.snapshot()
    rows = places + 1
    rows[3, 0] = bad
    with pytest.raises(prall.Error, match="row 3"):
        getattr(world, call)(BALL if call == "add_many" else ids, rows)
    assert world.snapshot() == before


def test_a_stale_handle_among_many_removes_none(world, places):
    ids = world.add_many(BALL, places)
    world.remove_many([ids[4], ids[4]])
    with pytest.raises(prall.StaleHandle, match="row 4"):
        world.remove_many(ids)
    assert len(world) == 4


def test_impacts_are_a_table(world, v):
    a, b = world.add_many(BALL, [v(0), v(1.5)], velocity=[v(2), v()], mass=3)
    (impact,) = world.step(1.0).impacts()
    assert (impact.a, impact.b, impact.site) == (a, b, "convex")
    assert_allclose([impact.time, impact.impulse], [0.5, 6])
    assert_allclose([impact.point, impact.normal], [v(1.25), v(1)])


def test_a_run_keeps_events_only_on_request(world):
    with pytest.raises(prall.Error, match="record=True"):
        world.run(1.0).impacts()


def test_batch_rays_and_casts_agree_with_single_ones(world, places):
    world.add_many(BALL, places)
    origins, directions = np.random.default_rng(0).normal(size=(2, 300, world.dimensions))
    rays, casts = world.rays(origins, directions, until=3), world.casts(BALL.shape, origins, directions, 3)
    for origin, direction, ray, cast in zip(origins, directions, rays, casts, strict=True):
        singles = (
            world.ray(query.Ray(origin, direction, 3)),
            world.cast(query.Sweep(BALL.shape, origin, direction), 3),
        )
        for row, single in zip((ray, cast), singles, strict=True):
            assert (row.body, row.time) == ((single[0], single[1].time) if single else (-1, np.inf))
            assert_array_equal(row.point, single[1].point if single else np.nan)
    assert 0 < (rays.body >= 0).sum() < (casts.body >= 0).sum() < 300


def test_a_bad_ray_far_into_a_batch_is_named():
    origins = np.zeros((20_000, 2))
    origins[17_000] = np.nan
    with pytest.raises(prall.Error, match="row 17000"):
        World2().rays(origins, (1, 0))


def test_outlines_lie_on_their_bodies():
    world = World2()
    world.add(Body.fixed(Shape.cuboid((1, 2)), at=(5, 0)))
    outlines = world.outlines()
    assert outlines.shape == (4, 2, 2)
    assert_array_equal([outlines.min(axis=(0, 1)), outlines.max(axis=(0, 1))], [(4, -2), (6, 2)])


def test_rotations_and_spins_are_set_in_bulk(world, v):
    ids = world.add_many(Body.dynamic(Shape.ball(0.1)), at=[v(0), v(1)])
    planar = world.dimensions == 2
    rotations = [0.5, -1.0] if planar else [(0.6, 0, 0, 0.8), (0, 1, 0, 0)]
    spins = [2.0, 3.0] if planar else [(1, 2, 3), (0, 0, -4)]
    world.set_rotations(ids, rotations)
    world.set_spins(ids, spins)
    np.testing.assert_allclose(world.rotations(ids), rotations)
    np.testing.assert_allclose(world.spins(ids), spins)
    np.testing.assert_allclose(world.positions(ids), [v(0), v(1)])

    locked = world.add(Body.dynamic(Shape.ball(0.1), at=v(2), lock_rotation=True))
    before = world.state_hash()
    with pytest.raises(ValueError, match="row 1"):
        world.set_spins([ids[0], locked], spins[1])
    with pytest.raises(ValueError, match="row 1"):
        world.set_rotations(ids, [rotations[1], np.nan if planar else (0, 0, 0, 0)])
    assert world.state_hash() == before


def test_a_step_without_impacts_has_a_table_with_every_column(world):
    impacts = world.step(0.1).impacts()
    assert (list(impacts), impacts.point.shape, impacts.site.shape) == ([], (0, world.dimensions), (0,))
    assert isinstance(impacts, np.recarray)
