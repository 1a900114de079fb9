//! A depth-tested rasteriser. It gives the same picture on the desktop, in a browser and in a test, and
//! needs no `unsafe` calls into OpenGL.

use egui::{Color32, ColorImage};
use prall::glam::{DVec2, DVec3};

use super::camera::Lens;
use crate::theme;

/// Towards the light, in view coordinates: above and to the left of the eye.
const LIGHT: DVec3 = DVec3::new(-0.36, -0.64, -0.68);
/// A line counts as this much nearer than it is, so that it wins against the faces that it borders.
const LINE_BIAS: f64 = 1.003;

#[derive(Clone)]
pub struct Raster {
    lens: Lens,
    size: [usize; 2],
    /// Pixels per unit of length at depth 1.
    focal: f64,
    colours: Vec<Color32>,
    /// The inverse of depth, which is linear across a face on the screen. Zero is empty.
    nearness: Vec<f32>,
}

impl Raster {
    pub fn new(lens: Lens, pixels_per_point: f32) -> Self {
        let size =
            [lens.rect.width(), lens.rect.height()].map(|side| (side * pixels_per_point).max(1.0) as usize);
        let focal = lens.focal * f64::from(pixels_per_point);
        let area = size[0] * size[1];
        Self { lens, size, focal, colours: vec![theme::PAPER; area], nearness: vec![0.0; area] }
    }

    pub fn into_image(self) -> ColorImage {
        ColorImage::new(self.size, self.colours)
    }

    /// Lit from either side.
    pub fn triangle(&mut self, corners: [DVec3; 3], colour: Color32) {
        let corners = corners.map(|corner| self.lens.view(corner));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let colour = shaded(colour, if normal.dot(corners[0]) > 0.0 { -normal } else { normal });

        // Cutting at the near plane leaves up to four corners.
        let (mut ring, mut count) = ([DVec3::ZERO; 4], 0);
        for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
            let (in_a, in_b) = (a.z >= self.lens.near, b.z >= self.lens.near);
            let cut = (in_a != in_b).then(|| a.lerp(b, (self.lens.near - a.z) / (b.z - a.z)));
            for corner in in_a.then_some(a).into_iter().chain(cut) {
                ring[count] = self.pixel(corner);
                count += 1;
            }
        }
        (2..count).for_each(|last| self.scan([ring[0], ring[last - 1], ring[last]], colour));
    }

    /// Round and exact in depth, without triangles.
    pub fn ball(&mut self, centre: DVec3, radius: f64, colour: Color32) {
        let view = self.lens.view(centre);
        if view.z - radius < self.lens.near {
            return;
        }
        let (middle, reach) = (self.pixel(view), (radius * self.focal / view.z).max(1.0));
        for y in span(middle.y - reach, middle.y + reach, self.size[1]) {
            let down = (y as f64 + 0.5 - middle.y) / reach;
            let half = (1.0 - down * down).max(0.0).sqrt() * reach;
            for x in span(middle.x - half, middle.x + half, self.size[0]) {
                let across = DVec2::new((x as f64 + 0.5 - middle.x) / reach, down);
                let bulge = (1.0 - across.length_squared()).max(0.0).sqrt();
                self.plot(x, y, 1.0 / (view.z - bulge * radius), || shaded(colour, across.extend(-bulge)));
            }
        }
    }

    pub fn line(&mut self, line: [DVec3; 2], colour: Color32) {
        let Some([a, b]) = self.lens.clip(line).map(|ends| ends.map(|end| self.pixel(end))) else { return };
        let steps = (b.x - a.x).abs().max((b.y - a.y).abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            let at = a.lerp(b, step as f64 / steps);
            if (0.0..self.size[0] as f64).contains(&at.x) && (0.0..self.size[1] as f64).contains(&at.y) {
                self.plot(at.x as usize, at.y as usize, at.z * LINE_BIAS, || colour);
            }
        }
    }

    /// Column, row and nearness.
    fn pixel(&self, view: DVec3) -> DVec3 {
        let middle = DVec2::new(self.size[0] as f64, self.size[1] as f64) / 2.0;
        (middle + view.truncate() * self.focal / view.z).extend(1.0 / view.z)
    }

    fn scan(&mut self, mut corners: [DVec3; 3], colour: Color32) {
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        for y in span(top.y, bottom.y, self.size[1]) {
            let row = y as f64 + 0.5;
            let cross = |a: DVec3, b: DVec3| a.lerp(b, (row - a.y) / (b.y - a.y));
            let short = if row < middle.y { cross(top, middle) } else { cross(middle, bottom) };
            let long = cross(top, bottom);
            let (left, right) = if short.x < long.x { (short, long) } else { (long, short) };
            let slope = (right.z - left.z) / (right.x - left.x);
            for x in span(left.x, right.x, self.size[0]) {
                self.plot(x, y, left.z + (x as f64 + 0.5 - left.x) * slope, || colour);
            }
        }
    }

    #[inline(always)]
    fn plot(&mut self, x: usize, y: usize, nearness: f64, colour: impl FnOnce() -> Color32) {
        // Relative to the near plane, so that single precision suits any unit.
        let (index, nearness) = (y * self.size[0] + x, (nearness * self.lens.near) as f32);
        if nearness > self.nearness[index] {
            (self.nearness[index], self.colours[index]) = (nearness, colour());
        }
    }
}

/// The pixels whose middles lie in `from..to`, so that neighbouring faces leave no gap.
fn span(from: f64, to: f64, count: usize) -> std::ops::Range<usize> {
    (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(count)
}

fn shaded(colour: Color32, normal: DVec3) -> Color32 {
    let light = 0.72 + 0.36 * normal.dot(LIGHT);
    let scaled = |channel: u8| (f64::from(channel) * light) as u8;
    Color32::from_rgb(scaled(colour.r()), scaled(colour.g()), scaled(colour.b()))
}

#[cfg(test)]
mod tests {
    use egui::{Rect, pos2};
    use prall::Aabb;

    use super::super::Camera;
    use super::*;

    fn lens() -> Lens {
        Camera::fit(Aabb::from_centre([0.0; 3], [1.0; 3]), 3, false)
            .lens(Rect::from_two_pos(pos2(0.0, 0.0), pos2(64.0, 64.0)))
    }

    fn colour_at(raster: &Raster, point: DVec3) -> Color32 {
        let at = lens().project(point).unwrap();
        raster.colours[at.y as usize * 64 + at.x as usize]
    }

    fn floor(reach: f64) -> [DVec3; 3] {
        [DVec3::new(-1.0, 0.0, -1.0), DVec3::new(1.0, 0.0, -1.0), DVec3::Z].map(|corner| corner * reach)
    }

    #[test]
    fn a_half_sunk_ball_shows_its_top_only_in_either_order() {
        let [mut first, mut second] = [0; 2].map(|_| Raster::new(lens(), 1.0));
        first.ball(DVec3::ZERO, 1.0, Color32::RED);
        first.triangle(floor(5.0), Color32::BLUE);
        second.triangle(floor(5.0), Color32::BLUE);
        second.ball(DVec3::ZERO, 1.0, Color32::RED);
        assert!(first.colours == second.colours);
        assert!(colour_at(&first, DVec3::Y * 0.8).r() > 100);
        assert!(colour_at(&first, DVec3::Y * -0.9).b() > 100);
    }

    #[test]
    fn a_floor_that_reaches_behind_the_eye_fills_the_picture() {
        let mut raster = Raster::new(lens(), 1.0);
        raster.triangle(floor(1e4), Color32::BLUE);
        assert!(raster.colours.iter().all(|colour| colour.r() == 0));
    }
}
