//! `prall.Sectors`, and a world's use of them.

use prall_common::dimension::Either;
use prall_common::numbers::finite;
use prall_common::{each, either, in_dimensions};
use pyo3::prelude::*;

use crate::error::{Result, invalid};
use crate::numbers::{Object, dimensions_of, handle, handle_array, one, to_python};
use crate::records::Record;
use crate::world::{World, read};

/// The box from `min` to `max`, cut into a grid with one count per axis.
///
/// Two counts in 3D, for x and z, make terrain sectors, which reach up and down without end.
#[pyclass(module = "prall", frozen)]
pub struct Sectors(either!(prall::Sectors));

impl Sectors {
    fn unknown(&self, sector: usize) -> crate::error::Raised {
        invalid("sector", format!("must be below {}, but is {sector}", self.count()))
    }
}

#[pymethods]
impl Sectors {
    #[new]
    fn new(min: &Object, max: &Object, counts: Vec<u32>) -> Result<Self> {
        in_dimensions!(dimensions_of("min", min)?, {
            Ok(Self(Tagged(prall::Sectors::<D>::new(
                one::<Vector>("min", min)?,
                one::<Vector>("max", max)?,
                &counts,
            )?)))
        })
    }

    /// The box that is cut up.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |sectors| sectors.bounds().record(py))
    }

    /// The numbers of columns, rows and layers.
    #[getter]
    fn counts(&self) -> (usize, usize, usize) {
        each!(&self.0, |sectors| sectors.counts().into())
    }

    /// The number of sectors.
    #[getter]
    fn count(&self) -> usize {
        each!(&self.0, |sectors| sectors.count())
    }

    /// Whether it is a flat grid under a 3D world.
    #[getter]
    fn is_terrain(&self) -> bool {
        each!(&self.0, |sectors| sectors.is_terrain())
    }

    /// A sector's column, row and layer.
    fn place(&self, sector: usize) -> Result<(usize, usize, usize)> {
        each!(&self.0, |sectors| sectors.place(sector)).map(Into::into).ok_or_else(|| self.unknown(sector))
    }

    /// A sector's box. That of a terrain sector is as high as the grid's.
    fn sector_bounds<'py>(&self, py: Python<'py>, sector: usize) -> Result<Object<'py>> {
        each!(&self.0, |sectors| sectors
            .sector_bounds(sector)
            .ok_or_else(|| self.unknown(sector))?
            .record(py))
    }

    /// The sector of a point; None if it is outside the grid. On a border it is the higher number.
    fn sector_at(&self, point: &Object) -> Result<Option<usize>> {
        each!(&self.0, |sectors| Ok(sectors.sector_at(finite("point", one::<Vector>("point", point)?)?)))
    }

    /// The sectors that a ball reaches into, in rising order.
    fn sectors_in(&self, centre: &Object, radius: f64) -> Result<Vec<usize>> {
        each!(&self.0, |sectors| Ok(sectors.sectors_in(one::<Vector>("centre", centre)?, radius)?.collect()))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Object<'py>, Object<'py>, Vec<usize>) {
        each!(&self.0, |sectors| {
            let (bounds, [columns, rows, layers]) = (sectors.bounds(), sectors.counts());
            let is_flat = <D as prall::Dimension>::AXES == 2 || sectors.is_terrain();
            let counts = if is_flat { vec![columns, rows] } else { vec![columns, layers, rows] };
            (to_python(py, bounds.min), to_python(py, bounds.max), counts)
        })
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        let (min, max, counts) = self.__getnewargs__(py);
        let corners = py.import("prall._arrays")?.call_method1("abridged", (min, max))?;
        Ok(format!("Sectors({corners}, {counts:?})"))
    }
}

#[pymethods]
impl World {
    /// States the sectors by which the world numbers its space; None leaves them to the world. They never change a
    /// result. A single sector has every pair tested.
    fn set_sectors(&self, sectors: Option<&Sectors>) -> Result<()> {
        self.change(|engine| {
            match (engine, sectors.map(|sectors| &sectors.0)) {
                (engine, None) => each!(engine, |world| world.set_sectors(None)),
                (Either::Planar(world), Some(Either::Planar(sectors))) => world.set_sectors(Some(*sectors)),
                (Either::Spatial(world), Some(Either::Spatial(sectors))) => world.set_sectors(Some(*sectors)),
                _ => return Err(invalid("sectors", "must have the world's dimensions")),
            }
            Ok(())
        })
    }

    /// The stated sectors, or None.
    #[getter]
    fn stated_sectors(&self) -> Result<Option<Sectors>> {
        read!(self, |world| Ok(world.stated_sectors().map(|sectors| Sectors(Tagged(sectors)))))
    }

    /// The stated sectors, or else a grid fitted around the bodies as they are now.
    fn sectors(&self) -> Result<Sectors> {
        read!(self, |world| Ok(Sectors(Tagged(world.sectors()))))
    }

    /// The sectors that a body's bounding sphere reaches into, in rising order.
    fn sectors_of(&self, body: i64) -> Result<Vec<usize>> {
        read!(self, |world| Ok(world.sectors_of(handle(body))?))
    }

    /// The bodies whose bounding spheres reach into a sector.
    fn bodies_in_sector<'py>(&self, py: Python<'py>, sector: usize) -> Result<Object<'py>> {
        read!(self, |world| Ok(handle_array(py, world.bodies_in_sector(sector)?)))
    }
}
