//! A scene as plain data, which every engine builds for itself.
//!
//! Vectors always have three components. In 2D, z is zero and spins point along z.

use std::f64::consts::PI;

use prall::glam::{DQuat, DVec3};

pub const DT: f64 = 1.0 / 60.0;

pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Each two triangles as a mesh of their own: the sides of a [`box_mesh`].
    pub fn sides(&self) -> impl Iterator<Item = Self> {
        self.triangles.chunks_exact(2).map(|side| {
            let corners = [side[0][0], side[0][1], side[0][2], side[1][2]];
            let vertices = corners.map(|corner| self.vertices[corner as usize]).into();
            Self { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }
        })
    }
}

/// A shape that bodies share.
pub enum Form {
    Ball {
        radius: f64,
    },
    Cuboid {
        half_extents: DVec3,
    },
    /// A closed contour; 2D only.
    Contour(Vec<DVec3>),
    /// 3D only. Faces turn their front to the bodies, since the peers ignore the back.
    Mesh(Mesh),
    /// A [`box_mesh`]. The peers get each side as a shape, as they do each segment of a contour: one shape
    /// around everything would be paired with every body in every step.
    Walls(Mesh),
}

impl Form {
    pub fn volume(&self, dimension: usize) -> f64 {
        match (self, dimension) {
            (Self::Ball { radius }, 2) => PI * radius.powi(2),
            (Self::Ball { radius }, _) => 4.0 / 3.0 * PI * radius.powi(3),
            (Self::Cuboid { half_extents }, _) => {
                (2.0 * *half_extents).to_array()[..dimension].iter().product()
            }
            _ => 0.0,
        }
    }

    /// For mass 1. Moving cuboids are cubes, so one number serves for every axis.
    pub fn inertia(&self, dimension: usize) -> f64 {
        match (self, dimension) {
            (Self::Ball { radius }, 2) => 0.5 * radius.powi(2),
            (Self::Ball { radius }, _) => 0.4 * radius.powi(2),
            (Self::Cuboid { half_extents }, _) => 2.0 / 3.0 * half_extents.x.powi(2),
            _ => 0.0,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
}

#[derive(Clone, Copy)]
pub struct Material {
    pub restitution: f64,
    pub friction: f64,
}

impl Material {
    pub const ELASTIC: Self = Self { restitution: 1.0, friction: 0.0 };
}

#[derive(Clone, Copy)]
pub struct Item {
    /// An index into [`Scene::forms`].
    pub form: usize,
    /// None for a fixed body.
    pub mass: Option<f64>,
    pub state: State,
    pub material: Material,
    pub layers: u32,
    pub hits: u32,
}

impl Item {
    pub fn moving(form: usize, position: DVec3, material: Material) -> Self {
        let state = State { position, ..State::default() };
        Self { form, mass: Some(1.0), state, material, layers: 1, hits: u32::MAX }
    }

    pub fn fixed(form: usize, position: DVec3, material: Material) -> Self {
        Self { mass: None, ..Self::moving(form, position, material) }
    }

    pub fn with_velocity(mut self, velocity: DVec3) -> Self {
        self.state.velocity = velocity;
        self
    }
}

/// What the game does before each step. It is timed with the step.
#[derive(Default)]
pub enum Script {
    #[default]
    Nothing,
    /// Reads every velocity, turns it about z by this angle, and sets it.
    Steer(f64),
    /// Adds the next `per_step` of the bullets. Each replaces itself when its turn comes again.
    Fire { bullets: Vec<Item>, per_step: usize },
}

#[derive(Default)]
pub struct Scene {
    pub dimension: usize,
    pub forms: Vec<Form>,
    pub items: Vec<Item>,
    pub gravity: DVec3,
    pub script: Script,
    /// The corners of a box that no moving body's centre may leave.
    pub enclosure: Option<[DVec3; 2]>,
    /// Whether the peers need their continuous collision to keep bodies from passing through walls.
    pub fast: bool,
    /// Lets bodies sleep. Positions are then not read, since a game would skip those of the sleepers.
    pub sleep: bool,
}

impl Scene {
    pub fn new(dimension: usize) -> Self {
        Self { dimension, ..Self::default() }
    }

    pub fn add_form(&mut self, form: Form) -> usize {
        self.forms.push(form);
        self.forms.len() - 1
    }

    /// Adds a closed box without thickness, and makes it the enclosure.
    pub fn enclose(&mut self, min: DVec3, max: DVec3, material: Material) {
        let walls = box_mesh(min, max);
        let form = self.add_form(match self.dimension {
            2 => Form::Contour([0, 1, 3, 2].map(|corner| walls.vertices[corner].with_z(0.0)).into()),
            _ => Form::Walls(walls),
        });
        self.items.push(Item::fixed(form, DVec3::ZERO, material));
        self.enclosure = Some([min, max]);
    }

    /// Every body that the scene ever has, by slot.
    pub fn all_items(&self) -> impl Iterator<Item = &Item> {
        let later = if let Script::Fire { bullets, .. } = &self.script { &bullets[..] } else { &[] };
        self.items.iter().chain(later)
    }
}

/// The faces look inwards. Bit n of a vertex's number says whether it is at the top of axis n.
pub fn box_mesh(min: DVec3, max: DVec3) -> Mesh {
    let corner = |bits: usize| DVec3::from_array([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]));
    let faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Mesh { vertices: (0..8).map(corner).collect(), triangles }
}
