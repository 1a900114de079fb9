//! From the world to the screen and back: pan and zoom in 2D, an orbit in 3D.

use std::f64::consts::FRAC_PI_2;

use egui::{Pos2, Rect, Vec2, vec2};
use prall::glam::DVec3;
use prall::{Aabb, D3};

/// Half the field of view across the picture's shorter side, in radians.
const HALF_ANGLE: f64 = 0.33;
/// In radians per point that the pointer moves.
const ORBIT_RATE: f64 = 0.008;
/// Points left free around a flat scene.
const MARGIN: f64 = 44.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    /// Half the size of what is in view at zoom 1.
    half: DVec3,
    zoom: f64,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flat { y_down: bool },
    Orbit { yaw: f64, pitch: f64 },
}

impl Camera {
    pub fn fit(bounds: Aabb<D3>, axes: usize, y_down: bool) -> Self {
        let kind = if axes == 2 { Kind::Flat { y_down } } else { Kind::Orbit { yaw: 0.55, pitch: 0.45 } };
        Self { target: bounds.centre(), half: bounds.half_extents(), zoom: 1.0, kind }
    }

    pub fn lens(&self, rect: Rect) -> Lens {
        let (width, height) = (f64::from(rect.width()).max(1.0), f64::from(rect.height()).max(1.0));
        match self.kind {
            Kind::Flat { y_down } => {
                let room = |length: f64| (length / 2.0 - MARGIN).max(length / 4.0);
                let focal = self.zoom * (room(width) / self.half.x).min(room(height) / self.half.y);
                let up = if y_down { DVec3::NEG_Y } else { DVec3::Y };
                Lens { rect, eye: self.target, right: DVec3::X, up, forward: DVec3::ZERO, focal, near: 0.5 }
            }
            Kind::Orbit { yaw, pitch } => {
                let back = DVec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
                let right = DVec3::new(yaw.cos(), 0.0, -yaw.sin());
                let distance = self.half.length() / HALF_ANGLE.sin() / self.zoom;
                Lens {
                    rect,
                    eye: self.target + back * distance,
                    right,
                    up: back.cross(right),
                    forward: -back,
                    focal: width.min(height) / 2.0 / HALF_ANGLE.tan(),
                    near: distance / 100.0,
                }
            }
        }
    }

    /// The picture follows the pointer.
    pub fn pan(&mut self, rect: Rect, by: Vec2) {
        self.target = self.lens(rect).unproject(rect.center() - by, self.target);
    }

    /// What is at `pivot` stays there.
    pub fn zoom(&mut self, rect: Rect, factor: f64, pivot: Pos2) {
        let before = self.lens(rect).unproject(pivot, self.target);
        self.zoom = (self.zoom * factor).clamp(1e-3, 1e4);
        self.target += before - self.lens(rect).unproject(pivot, self.target);
    }

    /// Orbits in 3D and pans in 2D.
    pub fn turn(&mut self, rect: Rect, by: Vec2) {
        let Kind::Orbit { yaw, pitch } = &mut self.kind else { return self.pan(rect, by) };
        *yaw -= f64::from(by.x) * ORBIT_RATE;
        *pitch = (*pitch + f64::from(by.y) * ORBIT_RATE).clamp(-FRAC_PI_2, FRAC_PI_2);
    }
}

/// A camera's map onto one rectangle. A flat scene is all at depth 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub rect: Rect,
    pub eye: DVec3,
    right: DVec3,
    up: DVec3,
    forward: DVec3,
    /// Points per unit of length at depth 1.
    pub focal: f64,
    /// Nothing at a lesser depth is drawn.
    pub near: f64,
}

impl Lens {
    pub fn is_flat(&self) -> bool {
        self.forward == DVec3::ZERO
    }

    /// Rightwards, downwards and depth.
    pub fn view(&self, point: DVec3) -> DVec3 {
        let arm = point - self.eye;
        DVec3::new(
            arm.dot(self.right),
            -arm.dot(self.up),
            if self.is_flat() { 1.0 } else { arm.dot(self.forward) },
        )
    }

    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let view = self.view(point);
        (view.z >= self.near).then(|| self.screen(view))
    }

    /// Points per unit of length there.
    pub fn scale(&self, point: DVec3) -> f64 {
        self.focal / self.view(point).z.max(self.near)
    }

    /// The point that shows at `position` and is as deep as `anchor`.
    pub fn unproject(&self, position: Pos2, anchor: DVec3) -> DVec3 {
        let (offset, depth) = (position - self.rect.center(), self.view(anchor).z);
        let across = self.right * f64::from(offset.x) - self.up * f64::from(offset.y);
        self.eye + (across / self.focal + self.forward) * depth
    }

    /// The part of a line that is in the picture, in [`view`](Self::view) coordinates. It is cut before it
    /// becomes single precision, which a far end would ruin.
    pub fn clip(&self, line: [DVec3; 2]) -> Option<[DVec3; 2]> {
        let [mut a, mut b] = line.map(|end| self.view(end));
        let [x, y] =
            [self.rect.width(), self.rect.height()].map(|size| f64::from(size / 2.0 + 4.0) / self.focal);
        let room = |p: DVec3| [p.z - self.near, x * p.z - p.x, x * p.z + p.x, y * p.z - p.y, y * p.z + p.y];
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (at_a, at_b) in room(a).into_iter().zip(room(b)) {
            match (at_a >= 0.0, at_b >= 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (false, true) => enter = enter.max(at_a / (at_a - at_b)),
                (true, false) => leave = leave.min(at_a / (at_a - at_b)),
            }
        }
        (a, b) = (a.lerp(b, enter), a.lerp(b, leave));
        (enter <= leave).then_some([a, b])
    }

    /// Where a point in [`view`](Self::view) coordinates shows.
    pub fn screen(&self, view: DVec3) -> Pos2 {
        let scale = self.focal / view.z;
        self.rect.center() + vec2((view.x * scale) as f32, (view.y * scale) as f32)
    }
}
