//! Where the world lands on the panel. 3D is seen in parallel projection, from above and to the right.

use prall::glam::{DVec2, DVec3};
use prall::{Aabb, D3};

/// The least width and height of the region, as a share of its longest side.
const SLENDEREST: f64 = 0.12;
/// Room around the region, as a share of its longest side.
const PADDING: f64 = 0.03;
/// Pixels for the caption and labels: left and top, right and bottom.
const MARGINS: [DVec2; 2] = [DVec2::new(70.0, 68.0), DVec2::new(30.0, 64.0)];
/// The caption needs this width in pixels.
const NARROWEST: f64 = 620.0;

pub struct View {
    pub is_flat: bool,
    /// What is shown. A flat one has some depth, so that z = 0 is inside.
    pub region: Aabb<D3>,
    /// Pixels per unit of length.
    pub scale: f64,
    pub panel_size: DVec2,
    /// The least and greatest corner of the region's picture.
    pub window: [DVec2; 2],
    /// The unit vector towards the eye.
    pub eye: DVec3,
    right: DVec3,
    down: DVec3,
}

impl View {
    /// Fits `subject` into a panel no larger than `most`.
    pub fn new(subject: Aabb<D3>, is_flat: bool, y_down: bool, most: DVec2) -> Self {
        let longest = 2.0 * subject.half_extents().max_element();
        let noise = 1e-12 * subject.centre().abs().max_element();
        let longest = if longest > noise { longest } else { noise.max(1.0) };
        let half = subject.half_extents() + PADDING * longest;
        let region = if is_flat {
            Aabb::from_centre(subject.centre(), half.max(DVec3::splat(SLENDEREST * longest)))
        } else {
            Aabb::from_centre(subject.centre(), half)
        };
        let (eye, right, down) = if is_flat {
            (DVec3::Z, DVec3::X, if y_down { DVec3::Y } else { DVec3::NEG_Y })
        } else {
            let eye = DVec3::new(0.5, 0.52, 1.0).normalize();
            let right = DVec3::Y.cross(eye).normalize();
            (eye, right, right.cross(eye))
        };
        let extent =
            2.0 * DVec2::new(right.abs().dot(region.half_extents()), down.abs().dot(region.half_extents()));
        // In 3D the labels of z stand to the right of the box.
        let margins = MARGINS[0] + MARGINS[1] + if is_flat { DVec2::ZERO } else { DVec2::X * 40.0 };
        let scale = ((most - margins) / extent).min_element();
        let size = (extent * scale).round();
        let panel_size = (size + margins).max(DVec2::new(NARROWEST.min(most.x), 0.0));
        let corner = MARGINS[0] + ((panel_size - size - margins) / 2.0).floor();
        Self { is_flat, region, scale, panel_size, window: [corner, corner + size], eye, right, down }
    }

    pub fn project(&self, point: DVec3) -> DVec2 {
        let offset = (point - self.region.centre()) * self.scale;
        self.window[0].midpoint(self.window[1]) + DVec2::new(offset.dot(self.right), offset.dot(self.down))
    }

    /// Grows towards the eye.
    pub fn nearness(&self, point: DVec3) -> f64 {
        point.dot(self.eye)
    }

    pub fn diagonal(&self) -> f64 {
        2.0 * self.region.half_extents().length()
    }
}
