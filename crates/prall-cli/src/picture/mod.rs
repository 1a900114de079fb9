//! Pictures of scenes and runs.
//!
//! A [`Recording`] watches a run and turns it into a [`Panel`]: flat marks in pixels. Panels can be put
//! beside each other, and are written as SVG, PNG or the frames of a GIF.

mod animation;
mod cast;
mod clip;
mod compose;
mod font;
mod furniture;
mod guides;
mod model;
mod paint;
mod panel;
mod raster;
mod recording;
mod sheet;
mod svg;
pub mod theme;
mod trail;
mod view;

use std::path::Path;

pub use compose::Highlight;
pub use furniture::Caption;
pub use recording::Recording;
pub use sheet::{Exhibit, save_side_by_side};

#[derive(Clone, Copy, PartialEq)]
pub enum PictureFormat {
    Svg,
    Png,
    Gif,
}

impl PictureFormat {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }
}
