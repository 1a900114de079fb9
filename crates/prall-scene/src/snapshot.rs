//! Snapshot files: a world's own snapshot, with what only its scene knew.
//!
//! | Bytes | Content; numbers are little-endian |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 4 | The version of this layout |
//! | 8, 8 | The lengths of the next two |
//! | | [`Header`], as JSON |
//! | | [`World::snapshot`], which has a version of its own |
//! | 4 | The CRC-32 of all before it |

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use prall::{BodyId, Dimension, JointId, World};

use crate::build::layers::Layers;
use crate::document::Syntax;
use crate::document::declare::*;
use crate::save::replace_file;
use crate::{Scene, Simulation, limits};

/// As in PNG, the first byte is not text, and a transfer that changes line ends shows.
const MAGIC: &[u8; 8] = b"\x89PRALL\r\n";
const VERSION: u32 = 1;

table! {
    pub(crate) struct Header as "snapshot" {
        dimensions: u32,
        dt: f64,
        time: f64,
        y_down: bool,
        /// The bits of each named body's handle.
        handles: Vec<u64>,
        /// In the order of `handles`.
        names: Vec<String>,
        /// In the order of their bits.
        layers: Vec<String>,
        rooms: Vec<String>,
        portals: Vec<String>,
        /// As `handles` and `names`.
        joint_handles: Vec<u64> = Vec::new(),
        joint_names: Vec<String> = Vec::new(),
    }
}

/// A file whose checksum holds.
pub(crate) struct Snapshot {
    header: Header,
    world: Vec<u8>,
}

impl<D: Dimension> Simulation<D> {
    /// The bytes of a snapshot file, which [`Scene::from_bytes`] opens.
    pub fn to_snapshot(&self) -> Vec<u8> {
        let ids = self.ids().iter().copied().filter(|&id| self.world.get(id).is_some());
        let (handles, names) = ids.map(|id| (id.to_bits(), self.name(id).to_owned())).unzip();
        let (joint_handles, joint_names) =
            self.joints().map(|(id, name)| (id.to_bits(), name.to_owned())).unzip();
        let header = Header {
            dimensions: D::AXES as u32,
            dt: self.dt,
            time: self.time,
            y_down: self.y_down,
            handles,
            names,
            layers: self.layers.0.clone(),
            rooms: self.room_names.clone(),
            portals: self.portal_names.clone(),
            joint_handles,
            joint_names,
        };
        let parts = [serde_json::to_vec(&header.write()).expect("every key is text"), self.world.snapshot()];
        let [header_length, world_length] = parts.each_ref().map(|part| (part.len() as u64).to_le_bytes());
        let mut bytes =
            [&MAGIC[..], &VERSION.to_le_bytes(), &header_length, &world_length, &parts[0], &parts[1]]
                .concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Writes a snapshot file, which [`Scene::load`] opens. If that fails, an older file is left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        replace_file(path, &self.to_snapshot()).map_err(|error| {
            Error::new(format!("cannot be written: {error}")).in_file(Some(&path.to_string_lossy()))
        })
    }
}

impl Snapshot {
    /// Whether a file is meant to be a snapshot, by its name or by how it begins.
    pub fn is_meant(path: &Path, bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC[..6])
            || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prall"))
    }

    /// The bytes of a regular file that begins as a snapshot does. It may be larger than a scene may.
    pub fn read_if_one(path: &Path) -> io::Result<Option<Vec<u8>>> {
        let metadata = fs::metadata(path)?;
        let mut start = [0; MAGIC.len()];
        if !metadata.is_file() || File::open(path)?.read_exact(&mut start).is_err() || start != *MAGIC {
            return Ok(None);
        }
        if metadata.len() > limits::SNAPSHOT_BYTES {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {} bytes",
                limits::SNAPSHOT_BYTES
            )));
        }
        fs::read(path).map(Some)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |how: &str| Error::new(format!("the snapshot is damaged: {how}"));
        let cut = || damaged("it is cut short");
        let rest =
            bytes.strip_prefix(MAGIC).ok_or_else(|| Error::new("not a snapshot, or damaged at its start"))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            let reason = format!("the snapshot has version {version}, but this prall reads only {VERSION}");
            return Err(Error::new(reason).with_hint("update prall"));
        }
        let (header_length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (world_length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let length = |bytes: &[u8; 8]| usize::try_from(u64::from_le_bytes(*bytes)).unwrap_or(usize::MAX);
        let (header, rest) = rest.split_at_checked(length(header_length)).ok_or_else(cut)?;
        let (world, checksum) = rest.split_at_checked(length(world_length)).ok_or_else(cut)?;
        if checksum != crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() {
            return Err(if checksum.len() < 4 { cut() } else { damaged("its checksum does not match") });
        }
        let header =
            Syntax::Json.parse(&String::from_utf8_lossy(header)).and_then(|value| Header::read(&value));
        let header = header.map_err(|error| damaged(&error.without_place().to_string()))?;
        if header.names.len() != header.handles.len()
            || header.joint_names.len() != header.joint_handles.len()
            || header.layers.len() > limits::LAYERS
        {
            return Err(damaged("its lists of names have the wrong lengths"));
        }
        Ok(Self { header, world: world.to_vec() })
    }

    /// The keys of the scene that stands for it.
    pub fn scene(&self) -> Scene {
        Scene { dt: self.header.dt, time: self.header.time, ..Scene::new(self.header.dimensions) }
    }

    pub fn restore<D: Dimension>(&self, scene: &Scene) -> Result<Simulation<D>, Error> {
        if *scene != (Scene { dt: scene.dt, time: scene.time, ..self.scene() }) {
            return Err(Error::new("of a snapshot's keys only `dt` and `time` can be edited")
                .with_hint("change its world"));
        }
        let Header { handles, names, layers, rooms, portals, y_down, .. } = &self.header;
        let mut simulation = Simulation::new(World::restore(&self.world)?, scene.dt, scene.time);
        for (&handle, name) in handles.iter().zip(names) {
            let id = BodyId::from_bits(handle);
            simulation
                .world
                .get(id)
                .ok_or_else(|| Error::new("the snapshot names a body that it does not have"))?;
            simulation.set_name(id, name);
        }
        let joints = self.header.joint_handles.iter().map(|&handle| JointId::from_bits(handle));
        simulation.joints = joints.zip(self.header.joint_names.iter().cloned()).collect();
        simulation.y_down = *y_down;
        simulation.layers = Layers(layers.clone());
        (simulation.room_names, simulation.portal_names) = (rooms.clone(), portals.clone());
        Ok(simulation)
    }
}
