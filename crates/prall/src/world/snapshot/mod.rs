//! A whole world as bytes.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `PRALLWLD` |
//! | 4 | The format's version |
//! | 1 | The number of dimensions |
//! | … | The [description](format::Description): the world as a user could build it. Every later release reads it. |
//! | … | The name of an edition of the engine, and its inner state. Only that edition reads it, to go on bit for bit. |
//! | 8 | XXH64 of all that comes before |

mod describe;
mod format;
mod reader;
mod rebuild;
mod shapes;
#[cfg(test)]
mod tests;
mod version_1;

use xxhash_rust::xxh64::{Xxh64, xxh64};

use super::World;
use crate::error::Error;
use crate::math::{Angular, Dimension, Rotation, Vector};
use crate::step::EDITION;
use crate::wire::{Wire, damaged, require};

const MAGIC: &[u8] = b"PRALLWLD";
const VERSION: u32 = 2;

impl<D: Dimension> World<D> {
    /// The whole world as bytes, with a version and a checksum. Every later release can [restore](Self::restore)
    /// it. The last step's report and the limit on threads are left out.
    ///
    /// ```
    /// # use prall::{Body, Shape, World2};
    /// let mut world = World2::new();
    /// let ball = world.add(Body::dynamic(Shape::ball(0.5)).velocity([1.0, 0.0]))?;
    /// let mut copy = World2::restore(&world.snapshot())?;
    ///
    /// world.step(1.0)?;
    /// copy.step(1.0)?;
    /// assert_eq!(copy[ball].position(), world[ball].position());
    /// assert_eq!(copy.state_hash(), world.state_hash());
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn snapshot(&self) -> Vec<u8> {
        self.snapshot_as(EDITION)
    }

    fn snapshot_as(&self, edition: &str) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        VERSION.put(&mut bytes);
        (D::AXES as u8).put(&mut bytes);
        self.describe().write(&mut bytes);
        edition.as_bytes().to_vec().put(&mut bytes);
        self.engine.inner_state().put(&mut bytes);
        xxh64(&bytes, 0).put(&mut bytes);
        bytes
    }

    /// The world of a [snapshot](Self::snapshot). Its handles stay valid. Within the release that saved it, it goes
    /// on with the same bits as if it had never stopped.
    pub fn restore(snapshot: &[u8]) -> Result<Self, Error> {
        let refuse = |reason: String| Err(Error::invalid("snapshot", reason));
        let Some(mut bytes) = snapshot.strip_prefix(MAGIC) else {
            return refuse("is not one of a prall world".into());
        };
        let (version, axes) = (u32::take(&mut bytes)?, u8::take(&mut bytes)?);
        if !(1..=VERSION).contains(&version) {
            return refuse(format!(
                "has format version {version}, but this release reads up to {VERSION}; upgrade prall"
            ));
        }
        let (mut bytes, checksum) = bytes.split_last_chunk().ok_or_else(|| damaged("it ends too soon"))?;
        let intact = xxh64(&snapshot[..snapshot.len() - 8], 0) == u64::from_le_bytes(*checksum);
        require(intact, "its checksum is wrong, so it was cut short or changed")?;
        if usize::from(axes) != D::AXES {
            return refuse(format!("is of a world with {axes} dimensions, not {}", D::AXES));
        }

        if version == 1 {
            return Self::rebuild(version_1::read(bytes)?, snapshot.len());
        }
        let mut world = Self::rebuild(format::Description::read(&mut bytes)?, snapshot.len())?;
        if Vec::<u8>::take(&mut bytes)? == EDITION.as_bytes() {
            world.engine.resume(Wire::take(&mut bytes)?)?;
        }
        Ok(world)
    }

    /// A digest of the time, of every body's handle, pose and motion, and of every joint's handle and state. Networked games compare it to detect a
    /// split. It is the same on every machine, within one release.
    pub fn state_hash(&self) -> u64 {
        let mut hash = Xxh64::new(self.time().to_bits());
        for (id, body) in self.bodies() {
            let pose = body.pose();
            let vectors = [pose.position.to_3d(), body.own_velocity().to_3d(), body.own_spin().to_axis()];
            hash.update(&id.to_bits().to_le_bytes());
            for number in
                vectors.iter().flat_map(|vector| vector.to_array()).chain(pose.rotation.components())
            {
                // Adding zero makes the two zeros one.
                hash.update(&(number + 0.0).to_le_bytes());
            }
        }
        for (id, joint) in self.joints() {
            hash.update(&id.to_bits().to_le_bytes());
            hash.update(&[u8::from(joint.is_broken())]);
        }
        hash.digest()
    }
}
