//! The top level of a scene file.

use prall::Method;

use super::body::Degrees;
use super::*;
use crate::document::OneOrMany;
use crate::document::declare::*;
use crate::origin::Origin;

table! {
    /// Everything that a scene file says, as data that can be edited, saved and [built](Scene::build).
    pub struct Scene as "scene" {
        /// Where editors find the JSON Schema. It has no effect.
        schema as "$schema": Option<String> = None,
        /// The version of the format. A newer one than 1 is refused.
        version: u32 = Scene::VERSION,
        /// One line on what the scene shows.
        description: Option<String> = None,
        /// 2 or 3.
        dimensions: u32,
        /// The acceleration of dynamic bodies, in length per time squared. Default: zero.
        gravity: Option<Vec<f64>> = None,
        /// One point or several that pull the dynamic bodies.
        attractors as "attractor": Option<OneOrMany<AttractorSpec>> = None,
        /// The length of a step; positive. Default: 1/60.
        dt: f64 = 1.0 / 60.0,
        /// The time to run for; not negative. The last step is shortened to end there. Default: 10.
        time: f64 = 10.0,
        /// How collisions are found and resolved. Default: predict.
        method: Method = Method::Predict,
        /// Whether bodies at rest may sleep. Default: true.
        sleep: bool = true,
        /// The work that one step may spend, in impacts of two balls. Default: 200,000.
        work_limit: Option<u32> = None,
        /// Periodic edges: what leaves the box on one side comes back on the other. Default: none.
        wrap: Option<WrapSpec> = None,
        /// Settings of the spring method. Default: chosen from the scene.
        spring: Option<SpringSpec> = None,
        /// The grid that finds neighbours. Default: automatic.
        sectors: Option<SectorsSpec> = None,
        /// One viewer or several, for the rules in `exclusion`.
        viewers as "viewer": Option<OneOrMany<ViewerSpec>> = None,
        /// Rules that skip pairs of moving bodies. Default: none.
        exclusion: Option<ExclusionSpec> = None,
        /// The bodies.
        bodies as "body": Vec<BodySpec> = Vec::new(),
        /// Geometry files, each as named bodies.
        levels as "level": Vec<LevelSpec> = Vec::new(),
        /// Crowds of equal bodies, placed at random.
        swarms as "swarm": Vec<SwarmSpec> = Vec::new(),
        /// Joints between the bodies.
        joints as "joint": Vec<JointSpec> = Vec::new(),
        /// Named volumes.
        rooms as "room": Vec<RoomSpec> = Vec::new(),
        /// Openings between rooms.
        portals as "portal": Vec<PortalSpec> = Vec::new(),
    }
    hiding {
        origin: Origin,
    }
}

words!(Method { Predict as "predict", Correct as "correct", Uncorrected as "uncorrected", Spring as "spring" });

table! {
    /// Settings of the spring method.
    pub struct SpringSpec as "spring" {
        /// Force per unit of depth; positive. Default: chosen from the scene.
        stiffness: Option<f64> = None,
    }
}

table! {
    /// The box of a world without edges.
    pub struct WrapSpec as "wrap" {
        /// The least corner.
        min: Vec<f64>,
        /// The greatest corner.
        max: Vec<f64>,
        /// The axes that wrap, out of "x", "y" and "z". Default: all.
        axes: Option<Vec<String>> = None,
    }
}

impl Scene {
    /// The newest version of the format, which is the one that is written.
    pub const VERSION: u32 = 1;

    /// An empty scene in 2 or 3 dimensions.
    pub fn new(dimensions: u32) -> Self {
        Self { dimensions, ..Self::default() }
    }

    /// The scene as TOML, without the keys that have their default. It reads back to the same bits.
    pub fn to_toml(&self) -> String {
        self.write().to_toml()
    }

    /// The scene as JSON, without the keys that have their default. It reads back to the same bits.
    pub fn to_json(&self) -> String {
        self.write().to_json()
    }

    /// The JSON Schema (draft 7) with which editors check and complete scene files.
    pub fn json_schema() -> String {
        macro_rules! definitions {
            ($($type:ty),*) => { Value::table([$((<$type>::NAME, <$type>::definition())),*]) };
        }
        let mut entries = vec![
            ("$schema".to_owned(), "http://json-schema.org/draft-07/schema#".into()),
            ("title".to_owned(), "A prall scene".into()),
        ];
        if let Value::Table(own) = Self::definition() {
            entries.extend(own);
        }
        let definitions = definitions!(
            BodySpec,
            LevelSpec,
            RuleSpec,
            SwarmSpec,
            JointSpec,
            MotorSpec,
            JointSpringSpec,
            ShapeSpec,
            PartSpec,
            Degrees,
            SpringSpec,
            WrapSpec,
            AttractorSpec,
            SectorsSpec,
            ViewerSpec,
            ExclusionSpec,
            RoomSpec,
            PortalSpec
        );
        entries.push(("definitions".to_owned(), definitions));
        Value::Table(entries).to_json()
    }
}
