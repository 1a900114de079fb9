//! Collects the lines and areas of a 2D file, and merges the areas of each slot at the end.

use prall::glam::DVec2;

use super::error::Result;
use super::level::signed_area;
use super::limits::{Budget, POINTS, check_coordinates};
use super::pieces::{Slot, at};
use super::solids::{Filler, Rule, is_convex};
use super::{Contour, Drawing, Solid};

pub(super) struct Sketch {
    sheets: Vec<Sheet>,
    points: Budget,
    pub(super) filler: Filler,
}

/// What was drawn for one slot.
#[derive(Default)]
struct Sheet {
    contours: Vec<Contour>,
    /// Outlines turn left and holes right, so the non-zero rule gives their union.
    rings: Vec<Vec<DVec2>>,
    /// The least and the greatest corner of a row of cells that may still grow.
    run: Option<[DVec2; 2]>,
}

impl Sketch {
    pub(super) fn new() -> Self {
        Self { sheets: Vec::new(), points: Budget::new(POINTS, "points"), filler: Filler::new() }
    }

    fn admit(&mut self, points: &[DVec2]) -> Result<()> {
        self.points.spend(points.len().max(1))?;
        points.iter().try_for_each(|point| check_coordinates(&point.to_array()))
    }

    /// Adds a line, unless it has no length.
    pub(super) fn line(&mut self, slot: Slot, mut points: Vec<DVec2>, closed: bool) -> Result<()> {
        self.admit(&points)?;
        points.dedup();
        let returns = points.len() > 2 && points.first() == points.last();
        if returns {
            points.pop();
        }
        if points.len() >= 2 {
            at(&mut self.sheets, slot)
                .contours
                .push(Contour { closed: (closed || returns) && points.len() > 2, points });
        }
        Ok(())
    }

    /// Adds the area inside the outlines. If they enclose none, they stay as lines.
    pub(super) fn area(&mut self, slot: Slot, mut outlines: Vec<Vec<DVec2>>, rule: Rule) -> Result<()> {
        outlines.iter().try_for_each(|outline| self.admit(outline))?;
        if let [outline] = &mut outlines[..]
            && is_convex(outline)
        {
            if signed_area(outline) < 0.0 {
                outline.reverse();
            }
            at(&mut self.sheets, slot).rings.append(&mut outlines);
            return Ok(());
        }
        let solids = self.filler.fill(&outlines, rule)?;
        if solids.is_empty() {
            return outlines.into_iter().try_for_each(|outline| self.line(slot, outline, true));
        }
        at(&mut self.sheets, slot).rings.extend(solids.into_iter().flat_map(Solid::into_rings));
        Ok(())
    }

    /// Adds a solid rectangle. One that continues the last to the right costs no memory.
    pub(super) fn cell(&mut self, slot: Slot, min: DVec2, max: DVec2) -> Result<()> {
        match &mut at(&mut self.sheets, slot).run {
            Some([start, end]) if (end.x, start.y, end.y) == (min.x, min.y, max.y) => end.x = max.x,
            _ => {
                self.end_run(slot)?;
                self.sheets[slot].run = Some([min, max]);
            }
        }
        Ok(())
    }

    fn end_run(&mut self, slot: Slot) -> Result<()> {
        if let Some([min, max]) = self.sheets[slot].run.take() {
            let ring = rectangle(min, max);
            self.admit(&ring)?;
            self.sheets[slot].rings.push(ring);
        }
        Ok(())
    }

    /// One drawing for each slot.
    pub(super) fn finish(mut self) -> Result<Vec<Drawing>> {
        (0..self.sheets.len()).try_for_each(|slot| self.end_run(slot))?;
        let merge = |Sheet { contours, rings, .. }| {
            Ok(Drawing { contours, solids: self.filler.fill(&rings, Rule::NonZero)? })
        };
        self.sheets.into_iter().map(merge).collect()
    }
}

pub(super) fn rectangle(min: DVec2, max: DVec2) -> Vec<DVec2> {
    vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}
