//! The props and scenery of a game, for the busy scenes and the cliffs.

use prall::glam::{DQuat, DVec3};

use super::scenes::GRAVITY;
use crate::random::Random;
use crate::scene::{Form, Item, Material, Mesh, Place, Scene};

pub const DULL: Material = Material { restitution: 0.0, friction: 0.6 };

/// A game's scene while it is being filled. Bodies take the material that is set when they are added.
pub struct Stage {
    pub scene: Scene,
    pub random: Random,
    pub material: Material,
}

impl Stage {
    pub fn new(dimension: usize, material: Material) -> Self {
        Self {
            scene: Scene { gravity: GRAVITY, ..Scene::game(dimension) },
            random: Random::new(dimension),
            material,
        }
    }

    pub fn finish(mut self) -> Scene {
        self.scene.count_falls_as_escapes();
        self.scene
    }

    /// A dynamic body of density 1.
    pub fn prop(&mut self, form: Form, position: [f64; 3]) -> &mut Item {
        let mass = form.volume(self.scene.dimension);
        self.add(form, position, |form, position, material| Item {
            mass: Some(mass),
            ..Item::moving(form, position, material)
        })
    }

    pub fn turned_prop(&mut self, form: Form, position: [f64; 3]) -> &mut Item {
        let rotation = self.random.rotation();
        let item = self.prop(form, position);
        item.state.rotation = rotation;
        item
    }

    pub fn fixed(&mut self, form: Form, position: [f64; 3]) {
        self.add(form, position, Item::fixed);
    }

    pub fn kinematic(&mut self, form: Form, position: [f64; 3]) -> &mut Item {
        self.add(form, position, Item::kinematic)
    }

    fn add(
        &mut self,
        form: Form,
        [x, y, z]: [f64; 3],
        item: impl Fn(usize, DVec3, Material) -> Item,
    ) -> &mut Item {
        let position = DVec3::new(x, y, if self.scene.dimension == 2 { 0.0 } else { z });
        let form = self.scene.add_form(form);
        self.scene.items.push(item(form, position, self.material));
        self.scene.items.last_mut().expect("one was just added")
    }

    /// A wide slab whose top is at y = 0.
    pub fn ground(&mut self) {
        self.fixed(cuboid([400.0, 1.0, 400.0]), [0.0, -1.0, 0.0]);
    }

    /// Thick walls around the origin, with these half extents inside.
    pub fn walls(&self, half: DVec3) -> impl Iterator<Item = (Place, Form)> + use<> {
        let sides =
            (0..self.scene.dimension).flat_map(|axis| [-1.0, 1.0].map(|side| (DVec3::AXES[axis], side)));
        sides.map(move |(axis, side)| {
            let half_extents = (half + 0.5) * (1.0 - axis) + 0.25 * axis;
            (Place::at(axis * side * (half + 0.25)), Form::Cuboid { half_extents })
        })
    }

    /// Fixed walls from the origin to `size`.
    pub fn room(&mut self, size: [f64; 3]) {
        let half = 0.5 * DVec3::from(size);
        for (place, wall) in self.walls(half) {
            self.fixed(wall, (half + place.position).into());
        }
    }

    /// Props on a lattice that starts at x = z = 1, each turned at random. They must fit in a ball of radius 0.5.
    pub fn rain(&mut self, count: usize, per_row: usize, height: f64, form: fn(&mut Self, usize) -> Form) {
        let per_layer = per_row.pow(self.scene.dimension as u32 - 1);
        for number in 0..count {
            let [x, y, z] = [number % per_row, number / per_layer, number / per_row % per_row]
                .map(|cell| 1.1 * cell as f64);
            let form = form(self, number);
            self.turned_prop(form, [1.0 + x, height + y, 1.0 + z]);
        }
    }

    /// Each convex shape in turn.
    pub fn mixed(&mut self, number: usize) -> Form {
        let size = self.random.between(0.7, 1.0);
        match number % (self.scene.dimension + 3) {
            0 => Form::Ball { radius: 0.45 * size },
            1 => cuboid([0.28 * size; 3]),
            2 => cuboid([0.45 * size, 0.08, 0.18]),
            3 => Form::Capsule { radius: 0.2 * size, half_length: 0.3 },
            4 if self.scene.dimension == 2 => Form::Hull(
                (0..6)
                    .map(|corner| {
                        DQuat::from_rotation_z(f64::from(corner) + self.random.between(0.0, 0.5))
                            * DVec3::X
                            * 0.45
                    })
                    .collect(),
            ),
            4 => Form::Hull((0..12).map(|_| 0.45 * self.random.direction()).collect()),
            _ => Form::Cylinder { radius: 0.3 * size, half_length: 0.38 },
        }
    }

    /// A T of two boxes.
    pub fn tee(&mut self, _: usize) -> Form {
        Form::Compound(vec![
            (Place::at([0.0, 0.22, 0.0]), cuboid([0.3, 0.08, 0.15])),
            (Place::at([0.0, -0.08, 0.0]), cuboid([0.08, 0.22, 0.15])),
        ])
    }
}

pub fn cuboid(half_extents: [f64; 3]) -> Form {
    Form::Cuboid { half_extents: half_extents.into() }
}

/// Ground of `cells` by `cells` squares around the origin, with its height given by x and z. In 2D it is a contour.
pub fn terrain(dimension: usize, cells: u32, width: f64, height: impl Fn(f64, f64) -> f64) -> Form {
    let across = move || (0..=cells).map(move |line| width * (f64::from(line) / f64::from(cells) - 0.5));
    let point = |x, z| DVec3::new(x, height(x, z), z);
    if dimension == 2 {
        return Form::Contour(across().map(|x| point(x, 0.0)).collect());
    }
    let vertices = across().flat_map(|x| across().map(move |z| (x, z))).map(|(x, z)| point(x, z)).collect();
    let corners = (0..cells).flat_map(|row| (0..cells).map(move |column| row * (cells + 1) + column));
    let triangles =
        corners.flat_map(|at| [[at, at + 1, at + cells + 1], [at + 1, at + cells + 2, at + cells + 1]]);
    Form::Mesh(Mesh { vertices, triangles: triangles.collect() })
}
