//! glTF 2.0 and GLB. Materials, images, cameras and animation are never looked at.

mod accessor;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod implicit;
mod joints;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod physics;
mod plan;
mod primitive;
mod schema;

use prall::{Pose, Shape};

use self::accessor::Buffers;
use self::plan::{Form, Item, Part, Plan};
use self::schema::{AnyVersion, Asset, Node, Root};
use super::error::{Error, Result, quoted};
use super::limits::check_coordinates;
use super::pieces::at;
use super::{Context, Mesh, json, text};

/// Parts of the names of extensions that are supported, or that only change how things look or sound.
const HARMLESS_EXTENSIONS: [&str; 16] = [
    "KHR_draco_mesh_compression",
    "_meshopt_compression",
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_",
    "_materials_",
    "_texture",
    "_image_",
    "_lights_",
    "_techniques_",
    "_audio",
    "_animation_",
    "_xmp",
    "_interactivity",
];

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Vec<Mesh>> {
    let (json, binary_chunk) = container::split(bytes)?;
    let mut root = parse(&text::decode(json))?;
    if root.nodes.is_empty() {
        root.nodes =
            (0..root.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect();
        root.scenes.clear();
    }
    let placements = nodes::place(&root, context)?;
    let at_node = |index| {
        let root = &root;
        move |error: Error| error.at(nodes::describe(root, index))
    };

    let mut plan = Plan::new(&root, &placements);
    (0..root.nodes.len()).try_for_each(|index| plan.add(index, context).map_err(at_node(index)))?;
    for index in 0..root.nodes.len() {
        joints::add(&root, &placements, index, context).map_err(at_node(index))?;
    }

    let (buffers, mut meshes) = (Buffers::new(&root, binary_chunk), Vec::new());
    for Item { node, slot, form } in &plan.items {
        form.append_to(at(&mut meshes, *slot), &buffers, context).map_err(at_node(*node))?;
    }
    Ok(meshes)
}

fn parse(text: &str) -> Result<Root> {
    let root: Root = json::parse(text, "a glTF file").or_else(|error| {
        // Another version has another layout, and is the better explanation.
        check_version(&json::parse::<AnyVersion>(text, "a glTF file")?.asset)?;
        Err(error)
    })?;
    check_version(&root.asset)?;
    check_extensions(&root.extensions_required)?;
    Ok(root)
}

fn check_version(asset: &Asset) -> Result<()> {
    if asset.version.is_null() {
        return Err(Error::new("not a glTF file: it has no `asset` with a `version`"));
    }
    let version = asset.version.to_string();
    let version = version.trim_matches('"');
    if version.split('.').next() != Some("2") {
        return Err(Error::new(format!("glTF version {} is not supported", quoted(version)))
            .fix("export as glTF 2.0"));
    }
    Ok(())
}

fn check_extensions(required: &[String]) -> Result<()> {
    let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|part| name.contains(part));
    match required.iter().find(|name| !is_harmless(name)) {
        Some(name) => Err(Error::new(format!("the required extension {} is not supported", quoted(name)))
            .fix("export without it")),
        None => Ok(()),
    }
}

impl Form<'_> {
    fn append_to(&self, mesh: &mut Mesh, buffers: &Buffers, context: &mut Context) -> Result<()> {
        match self {
            Self::Triangles(parts) => {
                parts.iter().try_for_each(|part| part.append_to(mesh, buffers, context))
            }
            Self::Implicit(shape, transform) => shape.add_to(mesh, *transform, context),
            Self::Hull(parts) => {
                let mut own = Mesh::default();
                parts.iter().try_for_each(|part| part.append_to(&mut own, buffers, context))?;
                if !own.vertices.is_empty() {
                    mesh.solids.push((Pose::IDENTITY, Shape::hull(own.vertices.iter().copied())));
                    mesh.solid_points.append(&mut own.vertices);
                }
                Ok(())
            }
        }
    }
}

impl Part<'_> {
    fn append_to(&self, mesh: &mut Mesh, buffers: &Buffers, context: &mut Context) -> Result<()> {
        let own = self.surface.read(&self.pose, buffers, context)?;
        let attribute = |name: &str| self.instancing.and_then(|attributes| attributes.get(name)).copied();
        let translations =
            attribute("TRANSLATION").map(|index| buffers.accessor(index, context)).transpose()?;
        let rotations = attribute("ROTATION").map(|index| buffers.accessor(index, context)).transpose()?;
        let scales = attribute("SCALE").map(|index| buffers.accessor(index, context)).transpose()?;
        for instance in 0..self.instances {
            let transform = self.transform
                * nodes::from_parts(
                    translations.as_ref().map_or(Ok([0.0; 3]), |all| all.get(instance))?,
                    rotations.as_ref().map(|all| all.get(instance)).transpose()?,
                    scales.as_ref().map(|all| all.get(instance)).transpose()?,
                );
            let first = mesh.vertices.len() as u32;
            for &vertex in &own.vertices {
                let vertex = transform.transform_point3(vertex);
                check_coordinates(&vertex.to_array())?;
                mesh.vertices.push(vertex);
            }
            // A mirror turns the faces inside out, unless their corners swap.
            let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            mesh.triangles.extend(own.triangles.iter().map(|triangle| order.map(|at| first + triangle[at])));
        }
        Ok(())
    }
}
