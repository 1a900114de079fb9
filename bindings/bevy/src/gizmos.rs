//! The outlines of all bodies, and lines for their joints.

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_color::palettes::tailwind;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_transform::TransformSystems;
use prall::{BodyState, D2, D3, Motion, Shape};

use crate::frame::Tree;
use crate::physics::Physics;
use crate::space::{Space, narrow};

/// Draws every body's shape as the engine has it, in both dimensions. It needs Bevy's `GizmoPlugin`, which is
/// among the `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrallGizmosPlugin;

/// The settings of the outlines, in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[reflect(no_auto_register)]
#[non_exhaustive]
pub struct PrallGizmos {
    /// The colour of fixed bodies. Default grey.
    pub fixed: Color,
    /// Default blue.
    pub kinematic: Color,
    /// Default orange.
    pub dynamic: Color,
    /// Default brown.
    pub asleep: Color,
    /// Default green.
    pub sensor: Color,
    /// Default white.
    pub joint: Color,
    /// How far from its origin an infinite plane is drawn. Default 1,000.
    pub plane_reach: f32,
}

impl Default for PrallGizmos {
    fn default() -> Self {
        Self {
            fixed: tailwind::GRAY_400.into(),
            kinematic: tailwind::SKY_400.into(),
            dynamic: tailwind::ORANGE_400.into(),
            asleep: tailwind::YELLOW_700.into(),
            sensor: tailwind::GREEN_400.into(),
            joint: Color::WHITE,
            plane_reach: 1000.0,
        }
    }
}

impl PrallGizmos {
    fn colour<D: Space>(&self, state: &BodyState<D>) -> Color {
        match state.motion() {
            _ if state.is_sensor() => self.sensor,
            Motion::Fixed => self.fixed,
            Motion::Kinematic => self.kinematic,
            Motion::Dynamic if state.is_asleep() => self.asleep,
            Motion::Dynamic => self.dynamic,
        }
    }
}

impl Plugin for PrallGizmosPlugin {
    fn build(&self, _: &mut App) {}

    // Here, so that the order of the plugins does not matter.
    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<bevy_gizmos::GizmoPlugin>() {
            return log::error!("`PrallGizmosPlugin` draws nothing without Bevy's `GizmoPlugin`");
        }
        let systems = (draw::<D2>, draw::<D3>).before(TransformSystems::Propagate);
        app.init_gizmo_group::<PrallGizmos>().add_systems(PostUpdate, systems);
    }
}

/// A shape's lines are slow to find, so they are kept.
struct Outline<D: Space> {
    shape: Shape<D>,
    plane_reach: f32,
    lines: Vec<[Vec3; 2]>,
}

impl<D: Space> Outline<D> {
    fn new(shape: &Shape<D>, plane_reach: f32) -> Self {
        let lines = shape.outline(plane_reach.into()).into_iter().map(|ends| ends.map(narrow::<D>)).collect();
        Self { shape: shape.clone(), plane_reach, lines }
    }
}

fn draw<D: Space>(
    physics: If<Res<Physics<D>>>,
    tree: Tree,
    mut gizmos: Gizmos<PrallGizmos>,
    mut outlines: Local<EntityHashMap<Outline<D>>>,
) {
    if !gizmos.config.enabled {
        return outlines.clear();
    }
    let config = gizmos.config_ext;
    outlines.retain(|&entity, outline| {
        let shape = physics.id(entity).map(|id| physics.world[id].shape());
        shape == Some(&outline.shape) && outline.plane_reach == config.plane_reach
    });
    for (&entity, link) in physics.links.iter().chain(physics.scenery.links()) {
        let Some(state) = physics.world.get(link.id) else { continue };
        // At the interpolated `Transform`, to stay on the body's picture, unless the engine has refused something.
        let shown =
            tree.ancestry::<D>(entity).and_then(|above| Ok(above.frame.nest(&tree.local::<D>(entity)?)));
        let frame = shown.ok().filter(|_| !physics.refused.contains_key(&entity)).unwrap_or(link.frame).0;
        let outline =
            outlines.entry(entity).or_insert_with(|| Outline::new(state.shape(), config.plane_reach));
        let colour = config.colour(state);
        for ends in &outline.lines {
            let [from, to] = ends.map(|end| frame.translation + frame.rotation * end);
            gizmos.line(from, to, colour);
        }
    }
    for (_, joint) in physics.world.joints().filter(|(_, joint)| !joint.is_broken()) {
        let ([a, b], centre) = (joint.anchors(), |id| physics.world[id].centre());
        let points = [centre(joint.a()), a, b, joint.b().map_or(b, centre)];
        gizmos.linestrip(points.map(narrow::<D>), config.joint);
    }
}
