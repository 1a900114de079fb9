//! Many bodies at once, as arrays. A call that is refused at any row changes nothing.

use prall::{Body, BodyId, BodyState, Dimension, Error, Geometry, Motion, Pose};
use prall_common::dimension::Dim;
use prall_common::numbers::Numbers;
use prall_common::shape::{checked_reach, moved};
use pyo3::prelude::*;

use super::{World, change, read};
use crate::arguments::body_with_shape;
use crate::error::{Result, in_row, invalid};
use crate::numbers::{Object, Rows, handle_array, handles, row_count, to_groups, to_rows};

fn is_moving<D: Dim>(body: &BodyState<D>) -> bool {
    body.motion() != Motion::Fixed
}

fn is_dynamic<D: Dim>(body: &BodyState<D>) -> bool {
    body.motion() == Motion::Dynamic
}

/// The chosen bodies, or all.
fn chosen<'w, D: Dim>(
    world: &'w prall::World<D>,
    ids: Option<&Object>,
) -> Result<Vec<(BodyId, &'w BodyState<D>)>> {
    let Some(ids) = ids else { return Ok(world.bodies().collect()) };
    let find = |(row, id)| Ok((id, world.get(id).ok_or(Error::StaleHandle).map_err(in_row(row))?));
    handles("ids", ids)?.into_iter().enumerate().map(find).collect()
}

/// An array with `$value` of each chosen body.
macro_rules! column {
    ($world:expr, $py:expr, $ids:expr, $value:ident) => {
        read!($world, |world| to_rows($py, chosen(world, $ids)?.iter().map(|(_, body)| body.$value())))
    };
}

/// Applies `edit`, which works on the bodies that it `allows`, to each body with its row of `values`.
///
/// The engine has no way to undo an edit. So if any row might be refused, all are first tried on a copy.
fn edit_each<D: Dim, T: Numbers>(
    world: &mut prall::World<D>,
    ids: &Object,
    (name, values): (&str, &Object),
    allows: fn(&BodyState<D>) -> bool,
    edit: impl Fn(&mut prall::World<D>, BodyId, T) -> std::result::Result<(), Error>,
) -> Result<()> {
    let (bodies, values) = (chosen(world, Some(ids))?, Rows::<T>::read(name, values)?);
    row_count(&[("ids", Some(bodies.len())), (name, values.count())])?;

    // No sum of such numbers reaches the engine's limit of 1e30.
    let is_tame = |number: f64| number.abs() < 1e20;
    let is_safe = bodies.iter().enumerate().all(|(row, (_, body))| {
        allows(body)
            && values
                .get(row)
                .numbers()
                .into_iter()
                .all(|number| is_tame(number) && is_tame(number / body.mass()))
            && body.velocity().numbers().into_iter().all(is_tame)
    });

    let ids: Vec<_> = bodies.into_iter().map(|(id, _)| id).collect();
    let apply = |world: &mut prall::World<D>| {
        ids.iter()
            .enumerate()
            .try_for_each(|(row, &id)| edit(world, id, values.get(row)).map_err(in_row(row)))
    };
    if !is_safe {
        apply(&mut world.clone())?;
    }
    apply(world)
}

fn optional<T: Numbers>(name: &str, value: Option<&Object>) -> Result<Option<Rows<T>>> {
    value.map(|value| Rows::read(name, value)).transpose()
}

#[pymethods]
impl World {
    /// Adds copies of `body`, and gives their handles as an array.
    ///
    /// Each other argument has a row for each copy, or one value for all, and replaces that of `body`.
    /// `radius` is for a ball.
    #[pyo3(signature = (body, at, *, velocity=None, rotated=None, spin=None, mass=None, radius=None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn add_many<'py>(
        &self,
        body: &Object<'py>,
        at: &Object,
        velocity: Option<&Object>,
        rotated: Option<&Object>,
        spin: Option<&Object>,
        mass: Option<&Object>,
        radius: Option<&Object>,
    ) -> Result<Object<'py>> {
        change!(self, |world| {
            let (at, velocity) = (Rows::<Vector>::read("at", at)?, optional::<Vector>("velocity", velocity)?);
            let rotated = optional::<<D as Dimension>::Rotation>("rotated", rotated)?;
            let spin = optional::<<D as Dimension>::Spin>("spin", spin)?;
            let (mass, radius) = (optional::<f64>("mass", mass)?, optional::<f64>("radius", radius)?);
            let count = row_count(&[
                ("at", at.count()),
                ("velocity", velocity.as_ref().and_then(Rows::count)),
                ("rotated", rotated.as_ref().and_then(Rows::count)),
                ("spin", spin.as_ref().and_then(Rows::count)),
                ("mass", mass.as_ref().and_then(Rows::count)),
                ("radius", radius.as_ref().and_then(Rows::count)),
            ])?;

            let template = crate::arguments::body::<D>(body)?;
            let describe = |row| -> Result<Body<D>> {
                let mut body = match &radius {
                    None => template.clone(),
                    Some(radius) => body_with_shape(body, |shape| match *shape.geometry() {
                        Geometry::Ball { .. } => Ok(prall::Shape::ball(radius.get(row))),
                        _ => Err(invalid("radius", "is only for a body whose shape is a ball")),
                    })?,
                };
                body = velocity.iter().fold(body, |body, rows| body.velocity(rows.get(row)));
                body = rotated.iter().fold(body, |body, rows| body.rotated(rows.get(row)));
                body = spin.iter().fold(body, |body, rows| body.spin(rows.get(row)));
                body = mass.iter().fold(body, |body, rows| body.mass(rows.get(row)));
                Ok(body.at(at.get(row)))
            };

            // All rows name the same bodies, so the world itself refuses a stale one at the first row.
            let mut trial = prall::World::new();
            let stand_in = trial.add(Body::dynamic(prall::Shape::ball(1.0)))?;
            for row in 0..count {
                let body = describe(row)?.ignores(stand_in).target(stand_in).aimed_by(stand_in);
                trial.add(body).and_then(|id| trial.remove(id)).map_err(in_row(row))?;
            }
            let ids = (0..count).map(|row| world.add(describe(row)?).map_err(in_row(row)));
            Ok(handle_array(body.py(), ids.collect::<Result<Vec<_>>>()?))
        })
    }

    /// Removes these bodies. A handle may come more than once.
    fn remove_many(&self, ids: &Object) -> Result<()> {
        change!(self, |world| {
            let mut ids: Vec<_> = chosen(world, Some(ids))?.into_iter().map(|(id, _)| id).collect();
            ids.sort_unstable();
            ids.dedup();
            Ok(ids.into_iter().try_for_each(|id| world.remove(id))?)
        })
    }

    /// The handle of every body, fixed ones too, in the order of `positions()` and its kin.
    fn ids<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| Ok(handle_array(py, world.bodies().map(|(id, _)| id))))
    }

    /// The positions of these bodies or of all, as a new array with a row for each.
    #[pyo3(signature = (ids=None))]
    fn positions<'py>(&self, py: Python<'py>, ids: Option<&Object>) -> Result<Object<'py>> {
        match ids {
            None => read!(self, |world| to_rows(py, world.positions())),
            Some(_) => column!(self, py, ids, position),
        }
    }

    /// The velocities of these bodies or of all.
    #[pyo3(signature = (ids=None))]
    fn velocities<'py>(&self, py: Python<'py>, ids: Option<&Object>) -> Result<Object<'py>> {
        column!(self, py, ids, velocity)
    }

    /// The rotations of these bodies or of all: angles in 2D, rows of x, y, z, w in 3D.
    #[pyo3(signature = (ids=None))]
    fn rotations<'py>(&self, py: Python<'py>, ids: Option<&Object>) -> Result<Object<'py>> {
        column!(self, py, ids, rotation)
    }

    /// The spins of these bodies or of all: numbers in 2D, rows in 3D.
    #[pyo3(signature = (ids=None))]
    fn spins<'py>(&self, py: Python<'py>, ids: Option<&Object>) -> Result<Object<'py>> {
        column!(self, py, ids, spin)
    }

    /// The masses of these bodies or of all. Infinite for a body that is not dynamic.
    #[pyo3(signature = (ids=None))]
    fn masses<'py>(&self, py: Python<'py>, ids: Option<&Object>) -> Result<Object<'py>> {
        column!(self, py, ids, mass)
    }

    /// The energies of motion and spin of these bodies or of all. Zero for a body that is not dynamic.
    #[pyo3(signature = (ids=None))]
    fn kinetic_energies<'py>(&self, py: Python<'py>, ids: Option<&Object>) -> Result<Object<'py>> {
        column!(self, py, ids, kinetic_energy)
    }

    /// Segments that draw these bodies or all, as an array of the shape (n, 2, dimensions). It suits
    /// Matplotlib's `LineCollection`. A plane is drawn out to `plane_reach`.
    #[pyo3(signature = (ids=None, *, plane_reach=10.0))]
    fn outlines<'py>(&self, py: Python<'py>, ids: Option<&Object>, plane_reach: f64) -> Result<Object<'py>> {
        let reach = checked_reach(plane_reach)?;
        read!(self, |world| {
            let bodies = chosen(world, ids)?.into_iter();
            to_groups(
                py,
                bodies.flat_map(|(_, body)| moved(body.shape().outline(reach), &body.pose())).collect(),
            )
        })
    }

    /// Teleports each body to its row of `positions`. They keep their rotations and velocities.
    fn set_positions(&self, ids: &Object, positions: &Object) -> Result<()> {
        change!(self, |world| edit_each(
            world,
            ids,
            ("positions", positions),
            |_| true,
            |world, id, position: Vector| { world.teleport(id, Pose::new(position, world[id].rotation())) }
        ))
    }

    /// `set_velocity` for each body, with a row for each or one vector for all.
    fn set_velocities(&self, ids: &Object, velocities: &Object) -> Result<()> {
        change!(self, |world| {
            edit_each(world, ids, ("velocities", velocities), is_moving, |world, id, velocity: Vector| {
                world.set_velocity(id, velocity)
            })
        })
    }

    /// Turns each body at once to its row of `rotations`: an angle in 2D, and x, y, z, w in 3D. They keep their
    /// positions and velocities.
    fn set_rotations(&self, ids: &Object, rotations: &Object) -> Result<()> {
        change!(self, |world| {
            let turn = |world: &mut prall::World<D>, id, rotation: <D as Dimension>::Rotation| {
                world.teleport(id, Pose::new(world[id].position(), rotation))
            };
            edit_each(world, ids, ("rotations", rotations), |_| true, turn)
        })
    }

    /// `set_spin` for each body, with a row for each or one spin for all.
    fn set_spins(&self, ids: &Object, spins: &Object) -> Result<()> {
        change!(self, |world| {
            let may_spin = |body: &BodyState<D>| is_moving(body) && !body.is_rotation_locked();
            edit_each(world, ids, ("spins", spins), may_spin, |world, id, spin: <D as Dimension>::Spin| {
                world.set_spin(id, spin)
            })
        })
    }

    /// `apply_impulse` for each body, with a row for each or one vector for all.
    fn apply_impulses(&self, ids: &Object, impulses: &Object) -> Result<()> {
        change!(self, |world| {
            edit_each(world, ids, ("impulses", impulses), is_dynamic, |world, id, impulse: Vector| {
                world.apply_impulse(id, impulse)
            })
        })
    }

    /// `apply_force` for each body, with a row for each or one vector for all. They last for the next step.
    fn apply_forces(&self, ids: &Object, forces: &Object) -> Result<()> {
        change!(self, |world| {
            edit_each(world, ids, ("forces", forces), is_dynamic, |world, id, force: Vector| {
                world.apply_force(id, force)
            })
        })
    }
}
