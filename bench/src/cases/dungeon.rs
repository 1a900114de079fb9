//! Fast balls in a level made of triangles.

use std::f64::consts::TAU;
use std::path::Path;

use prall::glam::DVec3;
use prall::query::{self, Ray};
use prall::{Pose, Shape};
use prall_scene::import::{self, Content, Options};

use crate::random::Random;
use crate::scene::{Form, Item, Material, Mesh, Scene, box_mesh};

const RADIUS: f64 = 0.2;
const SPEED: f64 = 60.0;

pub fn scene(path: Option<&Path>, count: usize) -> Result<Scene, String> {
    let mesh = path.map_or_else(|| Ok(hall()), load)?;
    let level = Shape::mesh(mesh.vertices.iter().copied(), mesh.triangles.iter().copied());
    level.validate().map_err(|error| format!("the level is not valid: {error}"))?;
    let bounds = level.bounds(&Pose::IDENTITY);
    let mut random = Random::new(3);
    let is_allowed = |centre| is_indoors(&mesh, &level, centre);
    let centres = random.scatter(&vec![RADIUS; count], [bounds.min, bounds.max], is_allowed);
    if centres.len() < count {
        return Err(format!(
            "the level has room indoors for only {} of {count} balls of radius {RADIUS}; its faces must look inwards",
            centres.len()
        ));
    }

    let mut scene = Scene { fast: true, ..Scene::new(3) };
    // A real level has openings. What leaves by them stays in this box, unless it passes through a wall.
    scene.enclose(bounds.min - 1.0, bounds.max + 1.0, Material::ELASTIC);
    if path.is_none() {
        scene.enclosure = Some([bounds.min, bounds.max]);
    }
    let (walls, ball) = (scene.add_form(Form::Mesh(mesh)), scene.add_form(Form::Ball { radius: RADIUS }));
    scene.items.push(Item::fixed(walls, DVec3::ZERO, Material::ELASTIC));
    let moving = |centre| Item::moving(ball, centre, Material::ELASTIC).with_velocity(random.velocity(SPEED));
    scene.items.extend(centres.into_iter().map(moving));
    Ok(scene)
}

fn load(path: &Path) -> Result<Mesh, String> {
    match import::load(path, &Options::new()).map_err(|error| error.to_string())?.content {
        Content::Mesh(mesh) => Ok(Mesh { vertices: mesh.vertices, triangles: mesh.triangles }),
        _ => Err(format!("{} is not a mesh", path.display())),
    }
}

/// Whether a ball here is clear of the level, and sees the front of a face in most of six directions.
fn is_indoors(mesh: &Mesh, level: &Shape<prall::D3>, centre: DVec3) -> bool {
    let sees_front = |&direction: &DVec3| {
        query::ray(&Ray::new(centre, direction), level, &Pose::IDENTITY).ok().flatten().is_some_and(|hit| {
            let [a, b, c] = mesh.triangles[hit.part as usize].map(|corner| mesh.vertices[corner as usize]);
            (b - a).cross(c - a).dot(direction) < 0.0
        })
    };
    DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(sees_front).count() >= 4
        && matches!(
            query::overlap(&Shape::ball(1.1 * RADIUS), &Pose::at(centre), level, &Pose::IDENTITY),
            Ok(false)
        )
}

/// A closed hall with round pillars from floor to ceiling: about 10,000 triangles.
fn hall() -> Mesh {
    const PILLARS: u32 = 18;
    const SIDES: u32 = 16;
    const SPACING: f64 = 4.0;
    const HEIGHT: f64 = 6.0;
    let width = SPACING * f64::from(PILLARS);
    let mut mesh = box_mesh(DVec3::ZERO, DVec3::new(width, HEIGHT, width));
    for pillar in 0..PILLARS * PILLARS {
        let foot =
            SPACING * DVec3::new(f64::from(pillar % PILLARS) + 0.5, 0.0, f64::from(pillar / PILLARS) + 0.5);
        let first = mesh.vertices.len() as u32;
        for side in 0..SIDES {
            let (sin, cos) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
            mesh.vertices.extend([0.0, HEIGHT].map(|y| foot + DVec3::new(0.6 * cos, y, 0.6 * sin)));
            let (this, next) = (first + 2 * side, first + 2 * ((side + 1) % SIDES));
            mesh.triangles.extend([[this, this + 1, next], [next, this + 1, next + 1]]);
        }
    }
    mesh
}
