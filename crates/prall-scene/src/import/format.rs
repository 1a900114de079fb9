//! The formats, and how a file's is told.

use std::fmt;
use std::path::Path;

/// A geometry file format. Each has a cargo feature of the same name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront `.obj`.
    Obj,
    /// `.stl`, text or binary.
    Stl,
    /// `.gltf` or `.glb`, version 2.
    Gltf,
    /// `.svg` or `.svgz`.
    Svg,
    /// A map from the Tiled editor, `.tmx`, `.tmj` or `.json`, or a `.world` of maps.
    Tiled,
    /// A project or a level from the LDtk editor: `.ldtk`, `.ldtkl` or `.json`.
    Ldtk,
}

impl Format {
    /// The format that the extension stands for, in any case. `.json` and `.xml` stand for none.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Some(match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "obj" => Self::Obj,
            "stl" => Self::Stl,
            "gltf" | "glb" => Self::Gltf,
            "svg" | "svgz" => Self::Svg,
            "tmx" | "tmj" | "world" => Self::Tiled,
            "ldtk" | "ldtkl" => Self::Ldtk,
            _ => return None,
        })
    }

    /// Like [`from_path`](Self::from_path), but tells Tiled, LDtk and glTF under other extensions by
    /// their content. A scene file gives `None`.
    pub fn detect(path: impl AsRef<Path>, bytes: &[u8]) -> Option<Self> {
        Self::from_path(path).or_else(|| {
            if bytes.starts_with(b"glTF") {
                return Some(Self::Gltf);
            }
            let text = super::text::decode(bytes);
            let has = |marks: &[&str]| marks.iter().all(|mark| text.contains(mark));
            match text.trim_start().chars().next()? {
                '<' if has(&["<map", "tilewidth"]) => Some(Self::Tiled),
                '<' if has(&["<svg"]) => Some(Self::Svg),
                '{' if has(&["\"tilewidth\"", "\"orientation\"", "\"layers\""]) => Some(Self::Tiled),
                '{' if has(&["\"maps\"", "\"fileName\""]) => Some(Self::Tiled),
                '{' if has(&["\"layerInstances\"", "\"pxWid\""]) => Some(Self::Ldtk),
                '{' if has(&["\"asset\"", "\"accessors\"", "\"primitives\""]) => Some(Self::Gltf),
                _ => None,
            }
        })
    }

    /// 2 or 3.
    pub fn dimensions(self) -> usize {
        match self {
            Self::Obj | Self::Stl | Self::Gltf => 3,
            Self::Svg | Self::Tiled | Self::Ldtk => 2,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Gltf => "glTF",
            Self::Svg => "SVG",
            Self::Tiled => "Tiled",
            Self::Ldtk => "LDtk",
        })
    }
}
