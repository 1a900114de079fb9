//! prall, with its default settings but for sleep and threads.

use prall::glam::{DQuat, DVec3};
use prall::{Body, BodyId, D2, D3, Dimension, Geometry, Joint, Pose, Rotation2, Shape, Vector, World};

use super::Engine;
use crate::race::Counts;
use crate::scene::{Form, Item, Pin, Place, Scene, State};

/// Takes a scene's data to prall's types, and back.
pub trait Space: Dimension {
    fn rotation(rotation: DQuat) -> Self::Rotation;
    fn quaternion(rotation: Self::Rotation) -> DQuat;
    fn spin(axis: DVec3) -> Self::Spin;
    fn axis(spin: Self::Spin) -> DVec3;

    fn vector(vector: DVec3) -> Self::Vector {
        Vector::from_3d(vector)
    }

    fn pose(state: &State) -> Pose<Self> {
        Pose { position: Self::vector(state.position), rotation: Self::rotation(state.rotation) }
    }

    fn shape(form: &Form) -> Shape<Self> {
        let vectors = |points: &[DVec3]| points.iter().copied().map(Self::vector).collect();
        Shape::from_geometry(match form {
            &Form::Ball { radius } => Geometry::Ball { radius },
            Form::Cuboid { half_extents } => Geometry::Cuboid { half_extents: Self::vector(*half_extents) },
            &Form::Capsule { radius, half_length } => Geometry::Capsule { radius, half_length },
            &Form::Cylinder { radius, half_length } => Geometry::Cylinder { radius, half_length },
            Form::Hull(points) => Geometry::Hull { points: vectors(points) },
            Form::Contour(points) => {
                let closed = points.first() == points.last();
                Geometry::Contour { points: vectors(&points[..points.len() - usize::from(closed)]), closed }
            }
            Form::Compound(parts) => {
                let pose = |place: &Place| Pose {
                    position: Self::vector(place.position),
                    rotation: Self::rotation(place.rotation),
                };
                Geometry::Compound {
                    parts: parts.iter().map(|(place, part)| (pose(place), Self::shape(part))).collect(),
                }
            }
            Form::Mesh(mesh) | Form::Walls(mesh) => {
                Geometry::Mesh { vertices: vectors(&mesh.vertices), triangles: mesh.triangles.clone() }
            }
        })
    }
}

impl Space for D2 {
    fn rotation(rotation: DQuat) -> Rotation2 {
        Rotation2::from_angle(rotation.to_scaled_axis().z)
    }

    fn quaternion(rotation: Rotation2) -> DQuat {
        DQuat::from_rotation_z(rotation.angle())
    }

    fn spin(axis: DVec3) -> f64 {
        axis.z
    }

    fn axis(spin: f64) -> DVec3 {
        DVec3::Z * spin
    }
}

impl Space for D3 {
    fn rotation(rotation: DQuat) -> DQuat {
        rotation.normalize()
    }

    fn quaternion(rotation: DQuat) -> DQuat {
        rotation
    }

    fn spin(axis: DVec3) -> DVec3 {
        axis
    }

    fn axis(spin: DVec3) -> DVec3 {
        spin
    }
}

type Chore<D> = Box<dyn FnMut(&mut World<D>)>;

pub struct Prall<D: Space> {
    pub world: World<D>,
    /// More for the game to do before each step.
    pub chore: Option<Chore<D>>,
    shapes: Vec<Shape<D>>,
    dt: f64,
}

impl<D: Space> Engine for Prall<D> {
    const NAME: &'static str = "prall";
    type Handle = BodyId;

    fn new(scene: &Scene) -> Self {
        let mut world = World::new();
        world.set_gravity(D::vector(scene.gravity)).expect("gravity is finite");
        world.set_sleep(scene.sleep);
        world.set_threads(1);
        Self { world, chore: None, shapes: scene.forms.iter().map(D::shape).collect(), dt: scene.dt }
    }

    fn add(&mut self, item: &Item) -> BodyId {
        let (shape, pose) = (self.shapes[item.form].clone(), D::pose(&item.state));
        let body = match item.mass {
            Some(mass) => Body::dynamic(shape).mass(mass),
            None if item.is_kinematic => Body::kinematic(shape),
            None => Body::fixed(shape),
        };
        let body = body
            .at(pose.position)
            .rotated(pose.rotation)
            .velocity(D::vector(item.state.velocity))
            .spin(D::spin(item.state.spin))
            .restitution(item.material.restitution)
            .friction(item.material.friction)
            .layers(item.layers.into())
            .hits(item.hits.into());
        self.world.add(body).expect("the scene is valid")
    }

    fn pin(&mut self, pin: &Pin, [a, b]: [BodyId; 2], _: [Place; 2]) {
        let anchor = D::vector(pin.anchor);
        let joint = match (D::AXES, pin.cone) {
            (2, None) => Joint::hinge(a, b, anchor),
            (2, Some(cone)) => Joint::hinge(a, b, anchor).limits(-cone, cone),
            (_, None) => Joint::ball(a, b, anchor),
            (_, Some(cone)) => Joint::ball(a, b, anchor).axis(D::vector(DVec3::Y)).cone(cone),
        };
        self.world.add_joint(joint).expect("the scene is valid");
    }

    fn remove(&mut self, body: BodyId) {
        self.world.remove(body).expect("the body exists");
    }

    fn velocity(&self, body: BodyId) -> DVec3 {
        self.world[body].velocity().to_3d()
    }

    fn set_velocity(&mut self, body: BodyId, velocity: DVec3) {
        self.world.set_velocity(body, D::vector(velocity)).expect("the body exists");
    }

    fn step(&mut self) -> Counts {
        if let Some(chore) = &mut self.chore {
            chore(&mut self.world);
        }
        let report = self.world.step(self.dt).expect("the step is positive");
        let skipped = report.skipped();
        Counts {
            impacts: report.impacts().count() as u64,
            pair_tests: report.pair_tests(),
            excluded: skipped.bodies_outside_view + skipped.bodies_beyond + skipped.bodies_in_unseen_rooms,
            skipped: skipped.repeated_pairs
                + skipped.slow_pairs
                + skipped.off_target_pairs
                + skipped.unseen_by_shooter_pairs,
            stalls: report.stalls(),
            found: 0,
        }
    }

    fn sum_of_positions(&self) -> DVec3 {
        self.world.positions().fold(D::Vector::ZERO, |sum, position| sum + position).to_3d()
    }

    fn state(&self, body: BodyId) -> State {
        let body = &self.world[body];
        State {
            position: body.position().to_3d(),
            rotation: D::quaternion(body.rotation()),
            velocity: body.velocity().to_3d(),
            spin: D::axis(body.spin()),
        }
    }

    fn asleep(&self) -> Option<usize> {
        Some(self.world.bodies().filter(|(_, body)| body.is_asleep()).count())
    }
}
