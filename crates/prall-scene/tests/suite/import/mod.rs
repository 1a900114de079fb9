//! The importers, on small files whose right reading is known.
#![cfg(all(
    feature = "obj",
    feature = "stl",
    feature = "gltf",
    feature = "svg",
    feature = "tiled",
    feature = "ldtk"
))]

mod files;
mod gltf;
mod gltf_joints;
mod ldtk;
mod levels;
mod limits;
mod obj;
mod shapes;
mod side_files;
mod stl;
mod svg;
mod tiled;

use std::io;
use std::path::Path;

use prall_scene::import::{self, Content, Drawing, Level, Mesh, Options, Solid};
use prall_scene::inspect::{self, MeshReport};

/// A file with its side files and options.
#[derive(Clone)]
struct File {
    name: &'static str,
    bytes: Vec<u8>,
    side_files: Vec<(&'static str, Vec<u8>)>,
    options: Options,
}

fn file(name: &'static str, bytes: impl AsRef<[u8]>) -> File {
    File { name, bytes: bytes.as_ref().to_vec(), side_files: Vec::new(), options: Options::new() }
}

impl File {
    fn with(mut self, name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        self.side_files.push((name, bytes.as_ref().to_vec()));
        self
    }

    fn only(&self, names: &[&str]) -> Self {
        Self { options: self.options.clone().only(names.iter().copied()), ..self.clone() }
    }

    fn except(&self, names: &[&str]) -> Self {
        Self { options: self.options.clone().except(names.iter().copied()), ..self.clone() }
    }

    fn solid(&self) -> Self {
        Self { options: self.options.clone().solid(true), ..self.clone() }
    }

    fn cells(&self) -> Self {
        Self { options: self.options.clone().cells(true), ..self.clone() }
    }

    fn read(&self) -> Result<Level, import::Error> {
        import::from_bytes(self.name, &self.bytes, &self.options, |path| {
            let found = self.side_files.iter().find(|(name, _)| Path::new(name) == path);
            found.map(|(_, bytes)| bytes.clone()).ok_or(io::ErrorKind::NotFound.into())
        })
    }

    #[track_caller]
    fn level(&self) -> Level {
        self.read().map_err(|error| error.to_string()).unwrap()
    }

    #[track_caller]
    fn mesh(&self) -> Mesh {
        let Content::Mesh(mesh) = self.level().content else { panic!("not a mesh") };
        mesh
    }

    #[track_caller]
    fn report(&self) -> MeshReport {
        let mesh = self.mesh();
        inspect::mesh(&mesh.vertices, &mesh.triangles)
    }

    #[track_caller]
    fn drawing(&self) -> Drawing {
        let Content::Drawing(drawing) = self.level().content else { panic!("not a drawing") };
        drawing
    }

    #[track_caller]
    fn area(&self) -> f64 {
        self.drawing().solids.iter().map(Solid::area).sum()
    }

    /// The least corner and then the greatest, rounded to six decimals.
    #[track_caller]
    fn bounds(&self) -> Vec<f64> {
        let corners = match self.level().content {
            Content::Mesh(mesh) => mesh.bounds().map(|all| [all.min.to_array(), all.max.to_array()].concat()),
            Content::Drawing(drawing) => {
                drawing.bounds().map(|all| [all.min.to_array(), all.max.to_array()].concat())
            }
        };
        corners.unwrap().into_iter().map(|value| (value * 1e6).round() / 1e6).collect()
    }

    #[track_caller]
    fn assert_refused(&self, words: &[&str]) {
        let message = self.read().map(|level| level.warnings).expect_err("it was read").to_string();
        assert!(message.starts_with(self.name), "{message}");
        assert!(words.iter().all(|word| message.contains(word)), "expected {words:?} in: {message}");
    }

    #[track_caller]
    fn assert_warns(&self, word: &str) {
        let warnings = self.level().warnings;
        assert!(warnings.iter().any(|warning| warning.contains(word)), "expected {word} in {warnings:?}");
    }
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

fn base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    packed(flate2::GzBuilder::new().filename("name").read(bytes, flate2::Compression::fast()))
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    packed(flate2::read::ZlibEncoder::new(bytes, flate2::Compression::fast()))
}

fn packed(mut encoder: impl io::Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

fn svg(body: &str) -> File {
    file("a.svg", format!("<svg xmlns='http://www.w3.org/2000/svg'>{body}</svg>"))
}

/// An orthogonal map of 2 × 2 cells of 10 px.
fn tmx(body: &str) -> File {
    file(
        "a.tmx",
        format!(
            "<map orientation='orthogonal' width='2' height='2' tilewidth='10' tileheight='10'>{body}</map>"
        ),
    )
}
