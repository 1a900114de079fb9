//! The engine's answers as instances of the package's dataclasses.

use prall::query::{CastHit, Contact, ContactPoint, Distance, Nearest, RayHit};
use prall::{
    Aabb, BodyId, BodyState, Exclusion, JointState, LastingContact, Motion, Portal, Pose, Room, Site,
    Skipped, SlideHit, Viewer,
};
use pyo3::prelude::*;

use crate::dimension::Dim;
use crate::error::Result;
use crate::numbers::{Object, handle_number, to_python, to_rows};

/// A class of the package, looked up once.
macro_rules! class {
    ($py:expr, $module:literal, $name:expr) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> = pyo3::sync::PyOnceLock::new();
        CLASS.import($py, $module, $name)?
    }};
}
pub(crate) use class;

/// Calls a class with keyword arguments.
macro_rules! record {
    ($py:ident, $module:literal, $class:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), $value)?;)*
        Ok(class!($py, $module, stringify!($class)).call((), Some(&fields))?)
    }};
}

pub trait Record {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>>;
}

impl<T: Record> Record for Option<T> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.as_ref().map_or_else(|| Ok(py.None().into_bound(py)), |value| value.record(py))
    }
}

impl<T: Record> Record for [T] {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(self.iter().map(|value| value.record(py)).collect::<Result<Vec<_>>>()?.into_pyobject(py)?)
    }
}

impl<T: Record> Record for (BodyId, T) {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok((handle_number(self.0), self.1.record(py)?).into_pyobject(py)?.into_any())
    }
}

pub const SITES: [&str; 2] = ["concave", "convex"];

pub fn site_index(site: Site) -> usize {
    usize::from(site == Site::Convex)
}

impl Record for Site {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(class!(py, "prall", "Site").call1((SITES[site_index(*self)],))?)
    }
}

impl Record for Motion {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(class!(py, "prall", "Motion").call1((format!("{self:?}").to_lowercase(),))?)
    }
}

impl<D: Dim> Record for Pose<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            Pose { position: to_python(py, self.position), rotation: to_python(py, self.rotation) }
        )
    }
}

impl<D: Dim> Record for Aabb<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(py, "prall", Aabb { min: to_python(py, self.min), max: to_python(py, self.max) })
    }
}

impl<D: Dim> Record for JointState<'_, D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            JointState {
                kind: class!(py, "prall", "JointKind").call1((self.kind().name(),))?,
                a: handle_number(self.a()),
                b: self.b().map(handle_number),
                anchors: to_rows(py, self.anchors())?,
                value: self.value(),
                speed: self.speed(),
                angle: self.angle(),
                spin: self.spin(),
                gap: self.gap(),
                force: to_python(py, self.force()),
                torque: to_python(py, self.torque()),
                is_broken: self.is_broken(),
                user_data: self.settings().user_data,
            }
        )
    }
}

impl<D: Dim> Record for BodyState<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            BodyState {
                position: to_python(py, self.position()),
                rotation: to_python(py, self.rotation()),
                velocity: to_python(py, self.velocity()),
                spin: to_python(py, self.spin()),
                centre: to_python(py, self.centre()),
                mass: self.mass(),
                inertia: D::write_inertia(py, self.inertia())?,
                angular_momentum: to_python(py, self.angular_momentum()),
                kinetic_energy: self.kinetic_energy(),
                shape: D::wrap(self.shape().clone()),
                motion: self.motion().record(py)?,
                restitution: self.restitution(),
                friction: self.friction(),
                layers: self.layers(),
                hits: self.hits(),
                user_data: self.user_data(),
                one_way: self.one_way().map(|direction| to_python(py, direction)),
                is_asleep: self.is_asleep(),
                is_sensor: self.is_sensor(),
                is_rotation_locked: self.is_rotation_locked(),
            }
        )
    }
}

impl<D: Dim> Record for LastingContact<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            LastingContact {
                a: handle_number(self.a),
                b: handle_number(self.b),
                point: to_python(py, self.point),
                normal: to_python(py, self.normal),
                force: to_python(py, self.force),
                part_a: self.part_a,
                part_b: self.part_b,
            }
        )
    }
}

impl<D: Dim> Record for RayHit<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall.query",
            RayHit {
                time: self.time,
                point: to_python(py, self.point),
                normal: to_python(py, self.normal),
                part: self.part,
            }
        )
    }
}

impl<D: Dim> Record for CastHit<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall.query",
            CastHit {
                time: self.time,
                point: to_python(py, self.point),
                normal: to_python(py, self.normal),
                site_a: self.site_a.record(py)?,
                site_b: self.site_b.record(py)?,
                part_a: self.part_a,
                part_b: self.part_b,
            }
        )
    }
}

impl<D: Dim> Record for Distance<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall.query",
            Distance {
                distance: self.distance,
                normal: to_python(py, self.normal),
                point_a: to_python(py, self.point_a),
                point_b: to_python(py, self.point_b),
                site_a: self.site_a.record(py)?,
                site_b: self.site_b.record(py)?,
                part_a: self.part_a,
                part_b: self.part_b,
                is_estimate: self.is_estimate,
            }
        )
    }
}

impl<D: Dim> Record for Nearest<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall.query",
            Nearest {
                point: to_python(py, self.point),
                normal: to_python(py, self.normal),
                distance: self.distance,
                site: self.site.record(py)?,
                is_estimate: self.is_estimate,
                part: self.part,
            }
        )
    }
}

impl<D: Dim> Record for ContactPoint<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall.query",
            ContactPoint {
                point_a: to_python(py, self.point_a),
                point_b: to_python(py, self.point_b),
                distance: self.distance,
                id: self.id,
            }
        )
    }
}

impl<D: Dim> Record for Contact<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall.query",
            Contact {
                normal: to_python(py, self.normal),
                distance: self.distance(),
                points: self.points().record(py)?,
                part_a: self.part_a,
                part_b: self.part_b,
            }
        )
    }
}

impl<D: Dim> Record for Room<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(py, "prall", Room { shape: D::wrap(self.shape().clone()), pose: self.pose().record(py)? })
    }
}

impl<D: Dim> Record for Portal<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        let [first, second] = self.between();
        record!(
            py,
            "prall",
            Portal {
                between: (first.index(), second.index()),
                points: to_rows(py, self.points().iter().copied())?,
                normal: to_python(py, self.normal()),
            }
        )
    }
}

impl<D: Dim> Record for Viewer<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            Viewer {
                position: to_python(py, self.position),
                direction: to_python(py, self.direction),
                field_of_view: self.field_of_view,
                body: self.body.map(handle_number),
            }
        )
    }
}

impl Record for Exclusion {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            Exclusion {
                outside_view: self.outside_view,
                beyond: self.beyond,
                unseen_rooms: self.unseen_rooms,
                share: self.share,
                slower_than: self.slower_than,
            }
        )
    }
}

impl Record for Skipped {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            Skipped {
                bodies_outside_view: self.bodies_outside_view,
                bodies_beyond: self.bodies_beyond,
                bodies_in_unseen_rooms: self.bodies_in_unseen_rooms,
                repeated_pairs: self.repeated_pairs,
                slow_pairs: self.slow_pairs,
                off_target_pairs: self.off_target_pairs,
                unseen_by_shooter_pairs: self.unseen_by_shooter_pairs,
            }
        )
    }
}

impl<D: Dim> Record for SlideHit<D> {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        record!(
            py,
            "prall",
            SlideHit {
                body: handle_number(self.body),
                part: self.part,
                point: to_python(py, self.point),
                normal: to_python(py, self.normal),
                position: to_python(py, self.position),
            }
        )
    }
}
