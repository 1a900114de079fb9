//! A picture as a list of flat marks, in pixels, with y down.

use std::io::Write;
use std::path::Path;

use prall::glam::DVec2;

use super::theme::Colour;
use super::{PictureFormat, animation, raster, svg};
use crate::failure::Result;
use crate::output::Output;

pub struct Panel {
    /// Whole numbers.
    pub size: DVec2,
    /// Later ones cover earlier ones.
    pub marks: Vec<Mark>,
}

pub enum Mark {
    Lines {
        lines: Vec<Vec<DVec2>>,
        width: f64,
        colour: Colour,
    },
    /// The union of rings that all wind the same way.
    Area {
        rings: Vec<Vec<DVec2>>,
        colour: Colour,
    },
    Disc {
        centre: DVec2,
        radius: f64,
        fill: Option<Colour>,
        rim: Option<(f64, Colour)>,
    },
    /// `at` is on the baseline. `anchor` is 0 at the text's left end and 1 at its right.
    Text {
        at: DVec2,
        anchor: f64,
        size: f64,
        colour: Colour,
        text: String,
    },
    /// Marks that show only between two corners, after they have moved by `shift`. All are whole numbers.
    Window {
        min: DVec2,
        max: DVec2,
        shift: DVec2,
        marks: Vec<Mark>,
    },
}

impl Panel {
    /// Writes a still picture in the format that the path names.
    pub fn save(&self, path: &Path) -> Result {
        let mut output = Output::create(path)?;
        match PictureFormat::of(path) {
            Some(PictureFormat::Svg) => svg::write(&mut output, self)?,
            Some(PictureFormat::Gif) => animation::write(&mut output, self, 1, 0.0, |_| Vec::new())?,
            _ => output.write_all(&raster::render(self).encode_png()?)?,
        }
        Ok(output.flush()?)
    }
}
