//! JSON for programs. Numbers read back to the same bits.

use std::io::{self, Write};

use prall::{Site, Vector};
use prall_scene::{OneOrMany, RotationSpec, SceneDimension};
use serde::{Serialize, Serializer};

use crate::text::is_active;

/// Writes one value and ends the line.
pub fn write_line(output: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *output, Inert))?;
    output.write_all(b"\n")
}

/// Also escapes the characters that JSON allows but a terminal would act on.
struct Inert;

impl serde_json::ser::Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, character)) = text.char_indices().find(|&(_, character)| is_active(character)) {
            write!(writer, "{}\\u{:04x}", &text[..at], u32::from(character))?;
            text = &text[at + character.len_utf8()..];
        }
        writer.write_all(text.as_bytes())
    }
}

/// A vector as a list.
#[derive(Clone, Copy)]
pub struct List<V>(pub V);

impl<V: Vector> Serialize for List<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..V::AXES).map(|axis| self.0[axis]))
    }
}

/// A list that is written as it is produced, so that it never stands in memory.
pub struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A rotation or a spin as a scene gives it: one number in 2D, a list in 3D.
pub struct Angular(pub OneOrMany<f64>);

impl Angular {
    pub fn rotation<D: SceneDimension>(rotation: D::Rotation) -> Self {
        Self(match D::rotation_spec(rotation) {
            RotationSpec::Angle(angle) => OneOrMany::One(angle),
            RotationSpec::Quaternion(quaternion) => OneOrMany::Many(quaternion.into()),
            _ => unreachable!("the engine's rotations are angles or quaternions"),
        })
    }

    pub fn spin<D: SceneDimension>(spin: D::Spin) -> Self {
        Self(D::spin_spec(spin))
    }
}

impl Serialize for Angular {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            OneOrMany::One(number) => number.serialize(serializer),
            OneOrMany::Many(numbers) => numbers.serialize(serializer),
        }
    }
}

pub fn site(site: Site) -> &'static str {
    if site == Site::Convex { "convex" } else { "concave" }
}
