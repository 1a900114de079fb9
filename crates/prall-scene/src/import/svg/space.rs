//! Lengths, transforms and viewports.

use prall::glam::{DAffine2, DVec2};
use prall::{Aabb, D2};
use svgtypes::{
    Align, AspectRatio, Length, LengthUnit, TransformListParser, TransformListToken, TransformOrigin, ViewBox,
};

use super::style::Style;
use crate::import::curves::rotation;
use crate::import::error::{Error, Result, quoted};

/// The coordinate system in which an element's numbers are meant.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// To the pixels of the result.
    pub(super) transform: DAffine2,
    /// What percentages refer to.
    viewport: DVec2,
    font_size: f64,
}

impl Space {
    /// The space inside the root element, and the page if it has one. Without a size, the numbers stay as they are written.
    pub(super) fn of_root(style: &Style) -> Result<(Self, Option<Aabb<D2>>)> {
        // The size that browsers give a drawing that states none.
        let outer =
            Self { transform: DAffine2::IDENTITY, viewport: DVec2::new(300.0, 150.0), font_size: 16.0 };
        let outer = outer.inside(style)?;
        let side = |name| match style.node.attribute(name).map(str::trim) {
            Some(text) if !(text.ends_with('%') || matches!(text, "" | "auto")) => {
                outer.parse_length(name, text, 0.0).map(|side| Some(side).filter(|&side| side > 0.0))
            }
            _ => Ok(None),
        };
        let (width, height, view_box) = (side("width")?, side("height")?, view_box(style)?);
        let size = match (width, height, view_box) {
            (None, None, Some((corner, viewport))) => {
                return Ok(Self { viewport, ..outer }.with_page(Some(corner)));
            }
            (Some(width), None, Some((_, view))) => view * (width / view.x),
            (None, Some(height), Some((_, view))) => view * (height / view.y),
            (width, height, _) => {
                DVec2::new(width.unwrap_or(outer.viewport.x), height.unwrap_or(outer.viewport.y))
            }
        };
        let corner = view_box.map(|(corner, _)| corner).or(width.and(height).map(|_| DVec2::ZERO));
        Ok(outer.viewport(style, size)?.with_page(corner))
    }

    fn with_page(self, corner: Option<DVec2>) -> (Self, Option<Aabb<D2>>) {
        let corners = corner.into_iter().flat_map(|corner| [corner, corner + self.viewport]);
        (self, Aabb::from_points(corners.map(|corner| self.transform.transform_point2(corner))))
    }

    /// With the element's own font size and transform.
    pub(super) fn inside(mut self, style: &Style) -> Result<Self> {
        if let Some(size) = style.get("font-size").filter(|size| size.starts_with(|first: char| first < 'A'))
        {
            self.font_size = self.parse_length("font-size", size, self.font_size).unwrap_or(self.font_size);
        }
        if let Some(name) =
            ["rotate", "scale", "translate"].into_iter().find(|name| style.declared(name).is_some())
        {
            return Err(
                Error::new(format!("the CSS property `{name}` is not supported")).fix("use `transform`")
            );
        }
        let Some(list) = style.get("transform").filter(|list| *list != "none") else { return Ok(self) };
        if let Some(reference) = style.get("transform-box").filter(|reference| *reference != "view-box") {
            return Err(Error::new(format!("`transform-box` {} is not supported", quoted(reference)))
                .fix("apply the transform to the path in the editor"));
        }
        let mut origin = DVec2::ZERO;
        if let Some(text) = style.get("transform-origin") {
            let TransformOrigin { x_offset, y_offset, .. } =
                text.parse().map_err(|_| bad("transform-origin", text))?;
            origin =
                DVec2::new(self.pixels(x_offset, self.viewport.x), self.pixels(y_offset, self.viewport.y));
        }
        self = self.shifted(origin);
        self.transform *= parse_transform(list)?;
        Ok(self.shifted(-origin))
    }

    pub(super) fn shifted(self, by: DVec2) -> Self {
        Self { transform: self.transform * DAffine2::from_translation(by), ..self }
    }

    /// The space inside an `svg` or a `symbol`, as large as the `use` that shows it says, or else itself.
    pub(super) fn nested(self, style: &Style, used_by: Option<&Style>) -> Result<Self> {
        let side = |name, whole| -> Result<f64> {
            let stated = used_by.and_then(|user| user.get(name)).or_else(|| style.get(name));
            stated.map_or(Ok(whole), |text| self.parse_length(name, text, whole))
        };
        let size = DVec2::new(side("width", self.viewport.x)?, side("height", self.viewport.y)?);
        self.shifted(self.point(style, "x", "y")?).viewport(style, size)
    }

    /// Fits the element's `viewBox` into `size`.
    fn viewport(self, style: &Style, size: DVec2) -> Result<Self> {
        let Some((corner, view)) = view_box(style)? else { return Ok(Self { viewport: size, ..self }) };
        let text = style.get("preserveAspectRatio").unwrap_or("xMidYMid");
        let AspectRatio { align, slice, .. } = text.parse().map_err(|_| bad("preserveAspectRatio", text))?;
        let scale = match (align, slice) {
            (Align::None, _) => size / view,
            (_, true) => DVec2::splat((size / view).max_element()),
            (_, false) => DVec2::splat((size / view).min_element()),
        };
        let share = |least, greatest| {
            if text.contains(least) {
                0.0
            } else if text.contains(greatest) {
                1.0
            } else {
                0.5
            }
        };
        let shift = (size - view * scale) * DVec2::new(share("xMin", "xMax"), share("YMin", "YMax"));
        let transform = self.shifted(shift).transform * DAffine2::from_scale(scale);
        Ok(Self { transform, viewport: view, ..self }.shifted(-corner))
    }

    /// Two lengths, along x and y; zero where one is missing.
    pub(super) fn point(&self, style: &Style, x: &str, y: &str) -> Result<DVec2> {
        Ok(DVec2::new(self.length(style, x)?.unwrap_or(0.0), self.length(style, y)?.unwrap_or(0.0)))
    }

    pub(super) fn length(&self, style: &Style, name: &str) -> Result<Option<f64>> {
        let whole = match name {
            "r" => self.viewport.length() / std::f64::consts::SQRT_2,
            _ if name == "width" || name.contains('x') => self.viewport.x,
            _ => self.viewport.y,
        };
        style.get(name).map(|text| self.parse_length(name, text, whole)).transpose()
    }

    fn parse_length(&self, name: &str, text: &str, whole: f64) -> Result<f64> {
        let length = text.to_ascii_lowercase().parse().map_err(|_| {
            bad(name, text)
                .fix("write a number with a decimal point, and px, mm, cm, in, pt, pc, em, % or no unit")
        })?;
        Ok(self.pixels(length, whole))
    }

    fn pixels(&self, length: Length, whole: f64) -> f64 {
        length.number
            * match length.unit {
                LengthUnit::None | LengthUnit::Px => 1.0,
                LengthUnit::In => 96.0,
                LengthUnit::Cm => 96.0 / 2.54,
                LengthUnit::Mm => 96.0 / 25.4,
                LengthUnit::Pt => 96.0 / 72.0,
                LengthUnit::Pc => 16.0,
                LengthUnit::Em => self.font_size,
                LengthUnit::Ex => self.font_size / 2.0,
                LengthUnit::Percent => whole / 100.0,
            }
    }
}

/// The least corner and the size.
fn view_box(style: &Style) -> Result<Option<(DVec2, DVec2)>> {
    let Some(text) = style.get("viewBox") else { return Ok(None) };
    let ViewBox { x, y, w, h } =
        text.parse().map_err(|_| bad("viewBox", text).fix("write x, y and a positive width and height"))?;
    Ok(Some((DVec2::new(x, y), DVec2::new(w, h))))
}

fn parse_transform(list: &str) -> Result<DAffine2> {
    // CSS spells the same transforms with units.
    let plain = list.replace("px", "").replace("deg", "").replace("translateX", "translate");
    let plain = plain.replace("translateY(", "translate(0,");
    let slope = |degrees: f64| libm::tan(degrees.to_radians());
    TransformListParser::from(plain.as_str()).try_fold(DAffine2::IDENTITY, |outer, token| {
        let inner = match token.map_err(|_| bad("transform", list))? {
            TransformListToken::Matrix { a, b, c, d, e, f } => [a, b, c, d, e, f],
            TransformListToken::Translate { tx, ty } => [1.0, 0.0, 0.0, 1.0, tx, ty],
            TransformListToken::Scale { sx, sy } => [sx, 0.0, 0.0, sy, 0.0, 0.0],
            TransformListToken::Rotate { angle } => rotation(angle).to_cols_array(),
            TransformListToken::SkewX { angle } => [1.0, 0.0, slope(angle), 1.0, 0.0, 0.0],
            TransformListToken::SkewY { angle } => [1.0, slope(angle), 0.0, 1.0, 0.0, 0.0],
        };
        Ok(outer * DAffine2::from_cols_array(&inner))
    })
}

fn bad(name: &str, text: &str) -> Error {
    Error::new(format!("`{name}` is {}, which cannot be read", quoted(text)))
}
