//! An object with its template applied, and its outline.

use std::path::Path;
use std::rc::Rc;

use prall::glam::{DAffine2, DVec2};

use super::cells::Gid;
use super::library::{Filed, Library, TileRef};
use super::model::{Object, Template};
use crate::import::curves::{Pen, rotation};
use crate::import::error::Result;
use crate::import::limits::Budget;
use crate::import::{Context, Contour, Properties};

pub(super) struct Instance<'a> {
    own: &'a Object,
    template: Option<Rc<Filed<Template>>>,
}

impl<'a> Instance<'a> {
    /// `file` is the one that the object stands in.
    pub(super) fn new(
        own: &'a Object,
        file: &Path,
        library: &mut Library,
        context: &mut Context,
    ) -> Result<Self> {
        let template = own.template.as_ref().map(|reference| library.template(file, reference, context));
        Ok(Self { own, template: template.transpose()? })
    }

    /// The object's own value, or else its template's.
    fn get<'s, T>(&'s self, value: impl Fn(&'s Object) -> Option<T>) -> Option<T> {
        value(self.own).or_else(|| value(&self.template.as_ref()?.value.object))
    }

    /// The name and the class.
    pub(super) fn names(&self) -> [&str; 2] {
        let class = self.get(|object| object.class.as_deref().or(object.kind.as_deref()));
        [self.get(|object| object.name.as_deref()), class].map(Option::unwrap_or_default)
    }

    /// Its template's, and its own over those.
    pub(super) fn properties(&self) -> Properties {
        let inherited = self.template.iter().flat_map(|template| &template.value.object.properties.0);
        inherited.chain(&self.own.properties.0).map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub(super) fn is_text(&self) -> bool {
        self.get(|object| object.text).is_some()
    }

    pub(super) fn size(&self) -> DVec2 {
        DVec2::new(
            self.get(|object| object.width).unwrap_or(0.0),
            self.get(|object| object.height).unwrap_or(0.0),
        )
    }

    pub(super) fn gid(&self) -> Option<Gid> {
        self.get(|object| object.gid).map(Gid).filter(|gid| gid.number() != 0)
    }

    pub(super) fn tile(&self, gid: Gid, library: &mut Library, context: &mut Context) -> Result<TileRef> {
        match &self.template {
            Some(template) if self.own.gid.is_none() => library.tile_of_template(template, gid, context),
            _ => library.tile(gid),
        }
    }

    /// The object's place and turn. Tiled turns objects on the screen, after the projection.
    pub(super) fn frame(&self, projection: DAffine2) -> DAffine2 {
        let place = projection.transform_point2(DVec2::new(self.own.x, self.own.y));
        DAffine2::from_translation(place) * rotation(self.get(|object| object.rotation).unwrap_or(0.0))
    }

    /// Closed if it is solid. `None` for points, text and tiles.
    pub(super) fn outline(
        &self,
        outer: DAffine2,
        projection: DAffine2,
        budget: &mut Budget,
    ) -> Result<Option<Contour>> {
        budget.spend(1)?;
        let has_shape = |object: &&Object| {
            let has_points = object.polygon.is_some() || object.polyline.is_some();
            has_points || object.ellipse || object.capsule || object.point || object.text.is_some()
        };
        let shape = self.get(|object| Some(object).filter(has_shape)).unwrap_or(self.own);
        if shape.point || shape.text.is_some() || self.gid().is_some() {
            return Ok(None);
        }
        let mut pen =
            Pen::new(outer * self.frame(projection) * DAffine2::from_mat2(projection.matrix2), budget);
        if let Some(points) = shape.polygon.as_ref().or(shape.polyline.as_ref()) {
            points.iter().try_for_each(|point| pen.line_to(DVec2::new(point.x, point.y)))?;
        } else {
            let (corner, size) = (self.size().min(DVec2::ZERO), self.size().abs());
            let radii = match (shape.ellipse, shape.capsule) {
                (true, _) => size / 2.0,
                (_, true) => DVec2::splat(size.min_element() / 2.0),
                _ => DVec2::ZERO,
            };
            pen.rounded_rectangle(corner, size, radii)?;
        }
        let closed = shape.polyline.is_none();
        Ok((pen.points.len() >= 2).then_some(Contour { points: pen.points, closed }))
    }
}
