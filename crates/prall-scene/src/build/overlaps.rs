//! Bodies that start in overlap.

use std::collections::HashSet;

use prall::{BodyId, Dimension, Motion, Pose, Vector, query};

use super::Simulation;
use super::box_tree::BoxTree;
use crate::drawing::wrap;
use crate::{BodySpec, Scene};

/// A depth below this share of the smaller body's size is a touch with round-off.
const TOUCH: f64 = 1e-9;

/// Two bodies that would collide, and are in each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap<D: Dimension> {
    /// The one that comes first in the scene.
    pub a: BodyId,
    /// The other.
    pub b: BodyId,
    /// A positive length.
    pub depth: f64,
    /// Midway between their deepest points.
    pub point: D::Vector,
}

impl Scene {
    /// The overlaps in a simulation that was built from this scene, the deepest first.
    /// The search stops when it has found `most`.
    pub fn overlaps<D: Dimension>(&self, simulation: &Simulation<D>, most: usize) -> Vec<Overlap<D>> {
        let (world, ids) = (&simulation.world, simulation.ids());
        let members =
            self.swarms.iter().flat_map(|swarm| std::iter::repeat_n(&swarm.body, swarm.count as usize));
        // Bodies from a snapshot or a level have no keys that name others.
        let plain = BodySpec::default();
        let in_levels = simulation.levels.iter().flat_map(|level| &level.bodies).map(|_| &plain);
        let specs: Vec<_> = self
            .bodies
            .iter()
            .chain(in_levels)
            .chain(members)
            .chain(std::iter::repeat(&plain))
            .take(ids.len())
            .collect();
        let body = |index: usize| &world[ids[index]];
        let boxes: Vec<_> =
            (0..specs.len()).map(|index| body(index).shape().bounds(&body(index).pose())).collect();
        let parted = world
            .joints()
            .map(|(_, joint)| joint)
            .filter(|joint| !joint.settings().collide && !joint.is_broken());
        let joined: HashSet<_> = parted.map(|joint| (joint.a(), joint.b())).collect();
        let admits = |own: usize, other: usize| {
            let (spec, name) = (specs[own], simulation.name(ids[other]));
            body(own).hits() & body(other).layers() != 0
                && !joined.contains(&(ids[own], Some(ids[other])))
                && !(body(own).is_sensor()
                    || body(own).definition().options.one_way.is_some()
                    || spec.ignored().iter().any(|other| other == name))
                && (body(other).motion() == Motion::Fixed
                    || spec.target.as_deref().is_none_or(|target| target == name))
        };
        let overlap = |[(a, pose_a), (b, pose_b)]: [(usize, Pose<D>); 2]| {
            let found = query::distance(body(a).shape(), &pose_a, body(b).shape(), &pose_b).ok()?;
            let point = (found.point_a + found.point_b) * 0.5;
            let size = boxes[a].half_extents().length().min(boxes[b].half_extents().length());
            let noise = TOUCH * size + 8.0 * f64::EPSILON * point.length();
            (-found.distance > noise).then_some(Overlap {
                a: ids[a],
                b: ids[b],
                depth: -found.distance,
                point,
            })
        };

        let is_dynamic = |index: usize| body(index).motion() == Motion::Dynamic;
        let images = |index: usize| {
            wrap::images(world, body(index)).map(move |(pose, bounds)| (bounds, (index, pose)))
        };
        let tree = BoxTree::new((0..specs.len()).flat_map(images));
        let (mut overlaps, mut seen) = (Vec::new(), HashSet::new());
        (0..specs.len()).filter(|&own| is_dynamic(own)).flat_map(images).any(|(bounds, (own, own_pose))| {
            tree.any(&bounds, |&(other, pose): &(usize, Pose<D>)| {
                if (other > own || !is_dynamic(other)) && admits(own, other) && admits(other, own) {
                    let mut sides = [(own, own_pose), (other, pose)];
                    sides.sort_by_key(|side| side.0);
                    // Over an edge, two bodies meet on both sides of the box.
                    overlaps.extend(overlap(sides).filter(|new| seen.insert((new.a, new.b))));
                }
                overlaps.len() >= most
            })
        });
        overlaps.sort_by(|a, b| b.depth.total_cmp(&a.depth).then((a.a, a.b).cmp(&(b.a, b.b))));
        overlaps.truncate(most);
        overlaps
    }
}
