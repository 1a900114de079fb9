//! The findings for people: a summary, warnings that say where, and marks for the picture.

use std::io::{self, Write};

use prall::Vector;

use super::findings::{Bodies, Face, Findings, OVERLAPS};
use crate::output::Output;
use crate::picture::{Highlight, theme};
use crate::text::{self, Plain, count, number, point};

/// How many faults of one kind are spelt out, how many are drawn, and how many names are listed.
const WARNED: usize = 5;
const DRAWN: usize = 20_000;
const NAMES: usize = 30;

/// One kind of fault.
struct Kind {
    noun: &'static str,
    count: usize,
    warnings: Vec<String>,
}

impl Kind {
    fn new<T>(noun: &'static str, faults: &[T], place: impl Fn(&T) -> String) -> Self {
        let warnings = faults.iter().take(WARNED).map(|fault| format!("{noun} {}", place(fault))).collect();
        Self { noun, count: faults.len(), warnings }
    }
}

impl<V: Vector> Findings<'_, V> {
    fn kinds(&self) -> Vec<Kind> {
        let mut kinds = Vec::new();
        if let Some(meshes) = &self.meshes {
            let face = |face: &Face| {
                format!("in {:?} at {}: triangle {}", face.body, point(face.centre.0), face.triangle)
            };
            kinds.extend([
                Kind::new("hole", &meshes.holes, |hole| {
                    format!(
                        "in {:?} around {}, with a rim of length {}",
                        hole.body,
                        point(hole.centre.0),
                        number(hole.length)
                    )
                }),
                Kind::new("branching edge", &meshes.branching_edges, |[from, to]| {
                    format!("from {} to {}: more than two faces share it", point(from.0), point(to.0))
                }),
                Kind::new("flipped face", &meshes.flipped, face),
                Kind::new("degenerate face", &meshes.degenerate, face),
            ]);
        }
        if let Some(contours) = &self.contours {
            kinds.extend([
                Kind::new("gap", &contours.gaps, |gap| {
                    format!("of width {} at {}", number(gap.width), point(gap.from.0))
                }),
                Kind::new("degenerate segment", &contours.degenerate, |at| format!("at {}", point(at.0))),
            ]);
        }
        kinds.push(Kind::new("overlap", &self.overlaps, |overlap| {
            let (a, b) = (overlap.a, overlap.b);
            format!(
                "of {a:?} and {b:?} at the start, {} deep at {}",
                number(overlap.depth),
                point(overlap.point.0)
            )
        }));
        kinds.retain(|kind| kind.count > 0);
        kinds
    }

    pub fn verdict(&self) -> String {
        let counts: Vec<_> = self.kinds().iter().map(|kind| count(kind.count, kind.noun)).collect();
        if counts.is_empty() { "no faults found".to_owned() } else { counts.join(", ") }
    }

    pub fn warn(&self) {
        if self.overlaps.len() == OVERLAPS {
            text::warn(&format!("the search stopped at its limit of {}", count(OVERLAPS, "overlap")));
        }
        for kind in self.kinds() {
            kind.warnings.iter().for_each(|warning| text::warn(warning));
            if kind.count > WARNED {
                text::warn(&format!(
                    "{}; --json lists all",
                    count(kind.count - WARNED, &format!("more {}", kind.noun))
                ));
            }
        }
    }

    pub fn write_summary(&self, output: &mut Output, title: &str) -> io::Result<()> {
        writeln!(output, "{}: {}D {}", Plain(title), self.dimensions, self.format)?;
        if let Some(bounds) = &self.bounds {
            writeln!(output, "  bounds     {} to {}", point(bounds.min.0), point(bounds.max.0))?;
        }
        if self.format == "scene" {
            let Bodies { fixed, kinematic, dynamic } = self.bodies;
            writeln!(output, "  bodies     {fixed} fixed, {kinematic} kinematic, {dynamic} dynamic")?;
        }
        if let Some(meshes) = self.meshes.as_ref().filter(|meshes| meshes.triangles > 0) {
            let (triangles, pieces) = (count(meshes.triangles, "triangle"), count(meshes.pieces, "piece"));
            let not = if meshes.watertight { "" } else { "not " };
            writeln!(
                output,
                "  mesh       {triangles} in {pieces}, area {}, {not}watertight",
                number(meshes.area)
            )?;
        }
        if let Some(lines) = self.contours.as_ref().filter(|lines| lines.contours > 0) {
            let (segments, ends) =
                (count(lines.segments, "segment"), count(lines.free_ends.len(), "free end"));
            writeln!(output, "  contours   {} with {segments} and {ends}", lines.contours)?;
        }
        if let Some(lines) = self.contours.as_ref().filter(|lines| lines.solids > 0) {
            writeln!(output, "  solids     {}, area {}", lines.solids, number(lines.solid_area))?;
        }
        self.levels.write_summary(output)?;
        if !self.names.is_empty() {
            let names = self.names[..self.names.len().min(NAMES)].join(", ");
            let rest = if self.names.len() > NAMES {
                format!(" and {} more", self.names.len() - NAMES)
            } else {
                String::new()
            };
            writeln!(output, "  names      {}{rest}", Plain(&names))?;
        }
        writeln!(output, "  verdict    {}", self.verdict())
    }

    pub fn highlights(&self) -> Vec<Highlight> {
        let rings = |label, colour, centres: &mut dyn Iterator<Item = _>| {
            let mut highlight = Highlight::new(label, colour);
            highlight.rings = centres.take(DRAWN).collect();
            highlight
        };
        let mut highlights = Vec::new();
        if let Some(meshes) = &self.meshes {
            let mut holes = Highlight::new("hole", theme::FAULT);
            holes.lines = meshes
                .holes
                .iter()
                .flat_map(|hole| &hole.edges)
                .take(DRAWN)
                .map(|ends| ends.to_vec())
                .collect();
            if meshes.holes.len() <= WARNED {
                holes.rings = meshes.holes.iter().map(|hole| hole.centre.0).collect();
            }
            let mut branches = Highlight::new("branching edge", theme::TANGLED);
            branches.lines =
                meshes.branching_edges.iter().take(DRAWN).map(|[from, to]| vec![from.0, to.0]).collect();
            let mut flipped = Highlight::new("flipped", theme::FLIPPED);
            flipped.faces = meshes.flipped.iter().take(DRAWN).map(|face| face.corners).collect();
            let degenerate = rings(
                "degenerate",
                theme::DEGENERATE,
                &mut meshes.degenerate.iter().map(|face| face.centre.0),
            );
            highlights.extend([branches, holes, flipped, degenerate]);
        }
        if let Some(lines) = &self.contours {
            highlights.extend([
                rings("free end", theme::TANGLED, &mut lines.free_ends.iter().map(|at| at.0.to_3d())),
                rings("degenerate", theme::DEGENERATE, &mut lines.degenerate.iter().map(|at| at.0.to_3d())),
                rings("gap", theme::FAULT, &mut lines.gaps.iter().map(|gap| gap.from.0.to_3d())),
            ]);
        }
        highlights.push(rings(
            "overlap",
            theme::FLIPPED,
            &mut self.overlaps.iter().map(|overlap| overlap.point.0.to_3d()),
        ));
        highlights
    }
}
