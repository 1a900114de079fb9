//! The JSON of `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`, and what it means in body keys.

use std::collections::BTreeSet;

use prall::glam::{DAffine3, DMat3, DVec3};
use serde::Deserialize;
use serde_json::json;

use super::joints::{Connection, Description};
use super::nodes::from_parts;
use super::schema::entry;
use crate::import::error::Result;
use crate::import::json::whole;
use crate::import::{Context, Properties, Value};

/// What the root of the file shares among its nodes.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Shared {
    physics_materials: Vec<Material>,
    collision_filters: Vec<Filter>,
    pub(super) physics_joints: Vec<Description>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodePhysics {
    pub(super) motion: Option<Motion>,
    pub(super) collider: Option<Collider>,
    pub(super) trigger: Option<Collider>,
    pub(super) joint: Option<Connection>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Motion {
    is_kinematic: bool,
    /// Zero stands for infinity, here and in the inertia.
    mass: Option<f64>,
    center_of_mass: Option<[f64; 3]>,
    inertia_diagonal: Option<[f64; 3]>,
    inertia_orientation: Option<[f64; 4]>,
    /// Both in the node's frame.
    linear_velocity: [f64; 3],
    angular_velocity: [f64; 3],
    gravity_factor: Option<f64>,
}

/// Or a trigger.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Collider {
    pub(super) geometry: Option<Geometry>,
    /// The descendants whose triggers make up this one.
    #[serde(deserialize_with = "whole")]
    pub(super) nodes: Vec<usize>,
    #[serde(deserialize_with = "whole")]
    physics_material: Option<usize>,
    #[serde(deserialize_with = "whole")]
    collision_filter: Option<usize>,
}

/// One of an implicit shape, a mesh, or the meshes of a node and its descendants.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Geometry {
    #[serde(deserialize_with = "whole")]
    pub(super) shape: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) mesh: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) node: Option<usize>,
    pub(super) convex_hull: bool,
}

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Material {
    dynamic_friction: f64,
    restitution: f64,
    friction_combine: Option<String>,
    restitution_combine: Option<String>,
}

impl Default for Material {
    fn default() -> Self {
        Self { dynamic_friction: 0.6, restitution: 0.0, friction_combine: None, restitution_combine: None }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Filter {
    collision_systems: Vec<String>,
    collide_with_systems: Option<Vec<String>>,
    not_collide_with_systems: Option<Vec<String>>,
}

impl Motion {
    /// Each key is stated, if only as null, so that a body inherits none from the one above it.
    pub(super) fn keys(&self, node: &DAffine3, context: &mut Context) -> Properties {
        let in_scene = |vector: [f64; 3]| {
            let turned =
                node.transform_vector3(vector.into()).normalize_or_zero() * DVec3::from(vector).length();
            (turned != DVec3::ZERO).then(|| turned.to_array())
        };
        let is_locked = self.inertia_diagonal == Some([0.0; 3]);
        let moments = self.inertia_diagonal.filter(|moments| !moments.contains(&0.0));
        if context.is_by_body && self.inertia_diagonal.is_some() && moments.is_none() && !is_locked {
            context.warn("an inertia that is infinite about only some axes is ignored");
        }
        // A body starts unturned, so its own axes are the scene's.
        let axes = node.matrix3 * from_parts([0.0; 3], self.inertia_orientation, None).matrix3;
        let axes = DMat3::from_cols(
            axes.x_axis.normalize_or_zero(),
            axes.y_axis.normalize_or_zero(),
            axes.z_axis.normalize_or_zero(),
        );
        let inertia = moments.map(|moments| axes * DMat3::from_diagonal(moments.into()) * axes.transpose());
        properties(json!({
            "motion": if self.is_kinematic || self.mass == Some(0.0) { "kinematic" } else { "dynamic" },
            "mass": self.mass.filter(|&mass| mass != 0.0),
            "centre_of_mass": self.center_of_mass.map(|centre| node.transform_vector3(centre.into()).to_array()),
            "inertia": inertia.map(|tensor| tensor.to_cols_array_2d()),
            "lock_rotation": is_locked.then_some(true),
            "velocity": in_scene(self.linear_velocity),
            "spin": in_scene(self.angular_velocity).filter(|_| !is_locked),
            "gravity_scale": self.gravity_factor,
        }))
    }
}

impl Collider {
    /// The keys of its material and its filter. One that `moves` and has no material gets the extension's
    /// defaults, and any other prall's, which leave the bounce to the body that hits it.
    pub(super) fn keys(&self, shared: &Shared, systems: &BTreeSet<&str>, moves: bool) -> Result<Properties> {
        let mut keys = Properties::new();
        let default = Material::default();
        let material =
            self.physics_material.map(|index| entry(&shared.physics_materials, "physics material", index));
        if let Some(material) = material.transpose()?.or(moves.then_some(&default)) {
            keys.extend(properties(json!({
                "friction": material.dynamic_friction,
                "restitution": material.restitution,
                "combine": material.restitution_combine.as_deref().map(combine),
                "friction_combine": material.friction_combine.as_deref().map(combine),
            })));
        }
        if let Some(index) = self.collision_filter {
            let filter = entry(&shared.collision_filters, "collision filter", index)?;
            let all_but = |excluded: &Vec<String>| {
                systems
                    .iter()
                    .filter(|name| !excluded.iter().any(|other| other == *name))
                    .map(|&name| name.to_owned())
                    .collect()
            };
            keys.extend(properties(json!({
                "layers": Some(&filter.collision_systems).filter(|systems| !systems.is_empty()),
                "hits": filter.collide_with_systems.clone().or_else(|| filter.not_collide_with_systems.as_ref().map(all_but)),
            })));
        }
        keys.retain(|_, value| !value.is_null());
        Ok(keys)
    }
}

impl Shared {
    /// The layers that colliders can be on. A level with more than these is refused when it is built.
    pub(super) fn systems(&self) -> BTreeSet<&str> {
        let all =
            self.collision_filters.iter().flat_map(|filter| &filter.collision_systems).map(String::as_str);
        all.collect::<BTreeSet<_>>().into_iter().take(crate::limits::LAYERS).chain(["default"]).collect()
    }
}

fn combine(rule: &str) -> &str {
    match rule {
        "average" => "mean",
        "minimum" => "min",
        "maximum" => "max",
        "multiply" => "product",
        other => other,
    }
}

/// The members of a JSON object; nothing for any other value.
pub(super) fn properties(value: Value) -> Properties {
    if let Value::Object(members) = value { members.into_iter().collect() } else { Properties::new() }
}
