//! Collects the lines and areas of a 2D file, and merges the areas at the end.

use prall::glam::DVec2;

use super::error::Result;
use super::level::signed_area;
use super::limits::{Budget, POINTS, check_coordinates};
use super::solids::{Filler, Rule, is_convex};
use super::{Contour, Drawing};

pub(super) struct Sketch {
    contours: Vec<Contour>,
    /// Outlines turn left and holes right, so the non-zero rule gives their union.
    rings: Vec<Vec<DVec2>>,
    /// The least and the greatest corner of a row of cells that may still grow.
    run: Option<[DVec2; 2]>,
    points: Budget,
    filler: Filler,
}

impl Sketch {
    pub(super) fn new() -> Self {
        let points = Budget::new(POINTS, "points");
        Self { contours: Vec::new(), rings: Vec::new(), run: None, points, filler: Filler::new() }
    }

    fn admit(&mut self, points: &[DVec2]) -> Result<()> {
        self.points.spend(points.len().max(1))?;
        points.iter().try_for_each(|point| check_coordinates(&point.to_array()))
    }

    /// Adds a line, unless it has no length.
    pub(super) fn line(&mut self, mut points: Vec<DVec2>, closed: bool) -> Result<()> {
        self.admit(&points)?;
        points.dedup();
        let returns = points.len() > 2 && points.first() == points.last();
        if returns {
            points.pop();
        }
        if points.len() >= 2 {
            self.contours.push(Contour { closed: (closed || returns) && points.len() > 2, points });
        }
        Ok(())
    }

    /// Adds the area inside the outlines. If they enclose none, they stay as lines.
    pub(super) fn area(&mut self, mut outlines: Vec<Vec<DVec2>>, rule: Rule) -> Result<()> {
        outlines.iter().try_for_each(|outline| self.admit(outline))?;
        if let [outline] = &mut outlines[..]
            && is_convex(outline)
        {
            if signed_area(outline) < 0.0 {
                outline.reverse();
            }
            self.rings.append(&mut outlines);
            return Ok(());
        }
        let solids = self.filler.fill(&outlines, rule)?;
        if solids.is_empty() {
            return outlines.into_iter().try_for_each(|outline| self.line(outline, true));
        }
        for solid in solids {
            self.rings.push(solid.outline);
            self.rings.extend(solid.holes);
        }
        Ok(())
    }

    /// Adds a solid rectangle. One that continues the last to the right costs no memory.
    pub(super) fn cell(&mut self, min: DVec2, max: DVec2) -> Result<()> {
        match &mut self.run {
            Some([start, end]) if (end.x, start.y, end.y) == (min.x, min.y, max.y) => end.x = max.x,
            _ => {
                self.end_run()?;
                self.run = Some([min, max]);
            }
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        if let Some([min, max]) = self.run.take() {
            let ring = rectangle(min, max);
            self.admit(&ring)?;
            self.rings.push(ring);
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Drawing> {
        self.end_run()?;
        Ok(Drawing { contours: self.contours, solids: self.filler.fill(&self.rings, Rule::NonZero)? })
    }
}

pub(super) fn rectangle(min: DVec2, max: DVec2) -> Vec<DVec2> {
    vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}
