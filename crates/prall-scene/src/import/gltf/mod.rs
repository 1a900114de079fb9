//! glTF 2.0 and GLB. Materials, images, cameras and animation are never looked at.

mod accessor;
mod container;
mod nodes;
mod primitive;
mod schema;

use prall::glam::DAffine3;

use self::accessor::Buffers;
use self::nodes::Placement;
use self::primitive::{RestPose, Surface};
use self::schema::{AnyVersion, Asset, Attributes, Node, Root, entry};
use super::error::{Error, Result, quoted};
use super::limits::{Budget, ELEMENTS, TRIANGLES, check_coordinates};
use super::{Context, Mesh, json, text};

/// Parts of the names of extensions that are supported, or that only change how things look or sound.
const HARMLESS_EXTENSIONS: [&str; 12] = [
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

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Mesh> {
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

    // Everything is counted first: a small file can show one mesh very many times.
    let mut plan = Plan {
        root: &root,
        placements: &placements,
        parts: Vec::new(),
        triangles: Budget::new(TRIANGLES, "triangles"),
        primitives: Budget::new(ELEMENTS, "primitives"),
    };
    (0..root.nodes.len()).try_for_each(|index| plan.add(index, context).map_err(at_node(index)))?;

    let (buffers, mut mesh) = (Buffers::new(&root, binary_chunk), Mesh::default());
    for part in &plan.parts {
        part.append_to(&mut mesh, &buffers, context).map_err(at_node(part.node))?;
    }
    Ok(mesh)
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
        Some(name) => {
            Err(Error::new(format!("the required extension {} is not supported", quoted(name))).fix(
                if name.contains("compression") { "export without compression" } else { "export without it" },
            ))
        }
        None => Ok(()),
    }
}

struct Plan<'a> {
    root: &'a Root,
    placements: &'a [Placement],
    parts: Vec<Part<'a>>,
    triangles: Budget,
    primitives: Budget,
}

impl Plan<'_> {
    fn add(&mut self, index: usize, context: &mut Context) -> Result<()> {
        let (root, node) = (self.root, &self.root.nodes[index]);
        let Placement { transform, choice } = self.placements[index];
        let (Some(mesh), Some(choice)) = (node.mesh, choice) else { return Ok(()) };
        let mesh = entry(&root.meshes, "mesh", mesh)?;
        let choice = context.selection.enter(choice, mesh.name.as_deref().unwrap_or(""));
        if !context.selection.keeps(choice) {
            return Ok(());
        }
        let instancing = node.extensions.instancing.as_ref().map(|instancing| &instancing.attributes);
        let instances = match instancing.and_then(|attributes| attributes.values().next()) {
            Some(&accessor) => entry(&root.accessors, "accessor", accessor)?.count,
            None => 1,
        };
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let skin = node.skin.map(|skin| entry(&root.skins, "skin", skin)).transpose()?;
        for primitive in &mesh.primitives {
            let targets = &weights[..weights.len().min(primitive.targets.len())];
            self.primitives.spend(instances.saturating_add(targets.len()).max(1))?;
            let Some(surface) = Surface::new(primitive, root, context)? else { continue };
            let joint_sets = skin.map_or(0, |_| surface.joint_sets().count());
            // Each further pass over the vertices counts as a copy.
            let passes =
                targets.iter().filter(|&&weight| weight != 0.0).count() + joint_sets.saturating_sub(1);
            self.triangles
                .spend(surface.triangles.saturating_mul(instances.max(1).saturating_add(passes)))?;
            self.primitives.spend(joint_sets)?;
            let pose =
                RestPose { weights, skin: skin.filter(|_| joint_sets > 0), placements: self.placements };
            // Joints alone place a skinned mesh.
            let transform = if pose.skin.is_some() { DAffine3::IDENTITY } else { transform };
            self.parts.push(Part { node: index, surface, pose, transform, instancing, instances });
        }
        Ok(())
    }
}

/// One primitive as one node shows it.
struct Part<'a> {
    node: usize,
    surface: Surface<'a>,
    pose: RestPose<'a>,
    transform: DAffine3,
    instancing: Option<&'a Attributes>,
    instances: usize,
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
