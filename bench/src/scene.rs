//! A scene as plain data, which every engine builds for itself.
//!
//! Vectors always have three components. In 2D, z is zero and spins point along z.

use std::f64::consts::FRAC_PI_2;

use prall::glam::{DQuat, DVec3};
use prall::{D2, D3, Pose};

use crate::engines::Space;

/// The length of a step, unless a scene file states another.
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

/// A shape that bodies share. Capsules and cylinders lie along y.
pub enum Form {
    Ball {
        radius: f64,
    },
    Cuboid {
        half_extents: DVec3,
    },
    Capsule {
        radius: f64,
        half_length: f64,
    },
    /// 3D only.
    Cylinder {
        radius: f64,
        half_length: f64,
    },
    Hull(Vec<DVec3>),
    /// 2D only. Each point is joined to the next.
    Contour(Vec<DVec3>),
    /// 3D only. Faces turn their front to the bodies, since the peers ignore the back.
    Mesh(Mesh),
    /// A [`box_mesh`]. The peers get each side as a shape, as they do each segment of a contour: one shape
    /// around everything would be paired with every body in every step.
    Walls(Mesh),
    /// The peers get each part as a shape of the body.
    Compound(Vec<(Place, Form)>),
}

/// Where a part lies in its body.
pub type Place = Pose<D3>;

impl Form {
    pub fn volume(&self, dimension: usize) -> f64 {
        if dimension == 2 { D2::shape(self).volume() } else { D3::shape(self).volume() }
    }

    pub fn centre_of_mass(&self, dimension: usize) -> DVec3 {
        match dimension {
            2 => D2::shape(self).centre_of_mass().extend(0.0),
            _ => D3::shape(self).centre_of_mass(),
        }
    }

    /// For mass 1, if it is a ball or a cube, for which one number serves for every axis.
    pub fn inertia(&self, dimension: usize) -> Option<f64> {
        match self {
            Self::Ball { radius } => Some(if dimension == 2 { 0.5 } else { 0.4 } * radius.powi(2)),
            Self::Cuboid { half_extents: half } if (1..dimension).all(|axis| half[axis] == half.x) => {
                Some(2.0 / 3.0 * half.x.powi(2))
            }
            _ => None,
        }
    }

    /// The forms that are no compounds, each with its place in the body.
    pub fn parts(&self) -> Vec<(Place, &Self)> {
        let Self::Compound(parts) = self else { return vec![(Place::IDENTITY, self)] };
        let within = |outer: &Place, inner: Place| Place {
            position: outer.transform_point(inner.position),
            rotation: outer.rotation * inner.rotation,
        };
        parts
            .iter()
            .flat_map(|(outer, part)| {
                part.parts().into_iter().map(move |(inner, form)| (within(outer, inner), form))
            })
            .collect()
    }
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl State {
    pub fn place(&self) -> Place {
        Place { position: self.position, rotation: self.rotation }
    }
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
    /// None for a fixed or kinematic body.
    pub mass: Option<f64>,
    pub is_kinematic: bool,
    pub state: State,
    pub material: Material,
    pub layers: u32,
    pub hits: u32,
}

impl Item {
    pub fn moving(form: usize, position: DVec3, material: Material) -> Self {
        let state = State { position, ..State::default() };
        Self { form, mass: Some(1.0), is_kinematic: false, state, material, layers: 1, hits: u32::MAX }
    }

    pub fn fixed(form: usize, position: DVec3, material: Material) -> Self {
        Self { mass: None, ..Self::moving(form, position, material) }
    }

    pub fn kinematic(form: usize, position: DVec3, material: Material) -> Self {
        Self { is_kinematic: true, ..Self::fixed(form, position, material) }
    }

    pub fn with_velocity(mut self, velocity: DVec3) -> Self {
        self.state.velocity = velocity;
        self
    }
}

/// A hinge in 2D and a ball joint in 3D. Its two bodies do not meet.
#[derive(Clone, Copy)]
pub struct Pin {
    /// Indices into [`Scene::items`].
    pub items: [usize; 2],
    pub anchor: DVec3,
    /// The greatest angle by which what is upright in one body leans in the other.
    pub cone: Option<f64>,
}

impl Pin {
    /// The joint's frame in each of its bodies. In 3D its z axis starts upright.
    pub fn frames(&self, scene: &Scene) -> [Place; 2] {
        let rotation = DQuat::from_rotation_x(if scene.dimension == 2 { 0.0 } else { -FRAC_PI_2 });
        self.items
            .map(|item| scene.items[item].state.place().inverse() * Place { position: self.anchor, rotation })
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
    /// The length of a step.
    pub dt: f64,
    pub forms: Vec<Form>,
    pub items: Vec<Item>,
    pub pins: Vec<Pin>,
    pub gravity: DVec3,
    pub script: Script,
    /// The corners of a box that no moving body's centre may leave.
    pub enclosure: Option<[DVec3; 2]>,
    /// Whether the peers need their continuous collision to keep bodies from passing through walls.
    pub fast: bool,
    /// Lets bodies sleep. Positions are then not read, since a game would skip those of the sleepers.
    pub sleep: bool,
    /// Whether the peers keep their bounce threshold, as in a game. Without it, a lively heap never comes to rest.
    pub is_game: bool,
}

impl Scene {
    pub fn new(dimension: usize) -> Self {
        Self { dimension, dt: DT, ..Self::default() }
    }

    /// With the settings that a game would leave on.
    pub fn game(dimension: usize) -> Self {
        Self { fast: true, sleep: true, is_game: true, ..Self::new(dimension) }
    }

    pub fn add_form(&mut self, form: Form) -> usize {
        self.forms.push(form);
        self.forms.len() - 1
    }

    /// Adds a closed box without thickness, and makes it the enclosure.
    pub fn enclose(&mut self, min: DVec3, max: DVec3, material: Material) {
        let walls = box_mesh(min, max);
        let form = self.add_form(match self.dimension {
            2 => Form::Contour([0, 1, 3, 2, 0].map(|corner| walls.vertices[corner].with_z(0.0)).into()),
            _ => Form::Walls(walls),
        });
        self.items.push(Item::fixed(form, DVec3::ZERO, material));
        self.enclosure = Some([min, max]);
    }

    /// Makes the enclosure all that lies above the lowest fixed body, if gravity points down.
    pub fn count_falls_as_escapes(&mut self) {
        let bottom = |item: &Item| match self.dimension {
            2 => D2::shape(&self.forms[item.form]).bounds(&D2::pose(&item.state)).min.y,
            _ => D3::shape(&self.forms[item.form]).bounds(&D3::pose(&item.state)).min.y,
        };
        let lowest = self
            .items
            .iter()
            .filter(|item| item.mass.is_none() && !item.is_kinematic)
            .map(bottom)
            .reduce(f64::min);
        self.enclosure = lowest.filter(|_| self.gravity.y < 0.0).map(|y| [DVec3::MIN.with_y(y), DVec3::MAX]);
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
