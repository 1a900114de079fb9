//! Sorting a file's things into the pieces that become bodies, and into markers.
//!
//! A reader asks for each thing's [`Slot`], collects geometry by slot, and returns one [`Content`] for each.

use std::collections::HashMap;
use std::sync::Arc;

use prall::glam::DVec3;

use super::error::{Result, quoted};
use super::limits::{Budget, PIECES, PROPERTY_BYTES, check_coordinates};
use super::marks::Properties;
use super::traits::Traits;
use super::{Content, Context, Drawing, Marker};
use crate::JointSpec;

/// The number of a piece.
pub(super) type Slot = usize;

/// The slots of a file that is read as one shape.
pub(super) const WALLS: Slot = 0;
pub(super) const TRIGGERS: Slot = 1;

/// Things that are equal in all this make one piece.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    /// `None` for tiles, and for objects that need not be told apart.
    object: Option<u32>,
    /// Empty if neither it nor anything around it has a name.
    pub name: Arc<str>,
    pub class: Arc<str>,
    pub properties: Arc<Properties>,
    /// The places in the list of the rules that apply.
    pub rules: Vec<usize>,
    pub is_sensor: bool,
    moves: bool,
}

/// The geometry of one body, in the file's coordinates.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub kind: Kind,
    pub content: Content,
    /// Where the body's own origin lies.
    pub origin: DVec3,
}

/// What one end of a joint is fastened to. By default that is the world.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Carrier {
    pub(super) object: Option<u32>,
    pub(super) moves: bool,
}

/// A joint between pieces.
#[derive(Clone, Debug)]
pub(crate) struct Join {
    /// Without the names of its bodies.
    pub spec: JointSpec,
    /// Whether the numbers of its motor, and of its spring, are accelerations and not yet forces.
    pub per_mass: [bool; 2],
    /// Places in the list of pieces.
    pub a: usize,
    pub b: Option<usize>,
}

impl Join {
    /// Stands for a missing end of a range. It is the greatest number that the engine takes.
    pub const ENDLESS: f64 = 1e30;
}

pub(super) struct Pieces {
    joins: Vec<([Carrier; 2], Join)>,
    /// By slot, with the origin if the file states one.
    kinds: Vec<(Kind, Option<DVec3>)>,
    slots: HashMap<Kind, Slot>,
    objects: u32,
    count: Budget,
    pub(super) property_bytes: Budget,
    pub(super) markers: Vec<Marker>,
    /// The names of the layers and groups, each with its place in the file's order.
    groups: HashMap<String, usize>,
    /// The names of the first few triggers that a single shape has left out.
    triggers: Vec<Arc<str>>,
}

impl Pieces {
    pub(super) fn new() -> Self {
        Self {
            joins: Vec::new(),
            kinds: Vec::new(),
            slots: HashMap::new(),
            objects: 0,
            count: Budget::new(PIECES, "bodies, joints and markers"),
            property_bytes: Budget::new(PROPERTY_BYTES, "bytes of properties, with every inherited copy"),
            markers: Vec::new(),
            groups: HashMap::new(),
            triggers: Vec::new(),
        }
    }

    pub(super) fn number_object(&mut self) -> u32 {
        self.objects += 1;
        self.objects
    }

    pub(super) fn note_group(&mut self, name: &str) {
        if !(name.is_empty() || self.groups.contains_key(name)) {
            self.groups.insert(name.to_owned(), self.groups.len());
        }
    }

    pub(super) fn groups(&self) -> Vec<String> {
        let mut names: Vec<_> = self.groups.keys().cloned().collect();
        names.sort_by_key(|name| self.groups[name]);
        names
    }

    /// Puts the origin of a slot's body where the file has it. The first call for a slot counts.
    pub(super) fn anchor(&mut self, slot: Slot, origin: DVec3) -> Result<()> {
        if let Some((_, stated)) = self.kinds.get_mut(slot) {
            stated.get_or_insert(origin);
        }
        check_coordinates(&origin.to_array())
    }

    /// Notes a joint. Its pieces are found once all are known.
    #[cfg(feature = "gltf")]
    pub(super) fn join(&mut self, ends: [Carrier; 2], join: Join) -> Result<()> {
        self.joins.push((ends, join));
        self.count.spend(1)
    }

    /// The triggers that a single shape has left out, as words for a message.
    pub(super) fn listed_triggers(&self) -> Option<String> {
        let name = |name: &Arc<str>| if name.is_empty() { "one without a name".into() } else { quoted(name) };
        let mut names: Vec<_> = self.triggers.iter().take(LISTED).map(name).collect();
        names.extend((self.triggers.len() > LISTED).then(|| "…".to_owned()));
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Joins each slot's kind with its geometry.
    pub(super) fn finish(&mut self, contents: Vec<Content>) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for ((kind, stated), content) in std::mem::take(&mut self.kinds).into_iter().zip(contents) {
            let is_scenery = kind.object.is_none() && !kind.is_sensor && !kind.moves;
            let parts = match content {
                // Two pools of lava are two sensors, and two crates move apart.
                Content::Drawing(drawing) if kind.object.is_none() && !is_scenery => apart(drawing),
                content => vec![content],
            };
            self.count.spend(parts.len().saturating_sub(1))?;
            for content in parts.into_iter().filter(|content| !content.is_empty()) {
                let origin =
                    if is_scenery { DVec3::ZERO } else { stated.unwrap_or_else(|| content.centre()) };
                pieces.push(Piece { kind: kind.clone(), content, origin });
            }
        }
        Ok(pieces)
    }
}

/// How many triggers a warning names.
const LISTED: usize = 5;

fn apart(Drawing { contours, solids }: Drawing) -> Vec<Content> {
    let solids = solids.into_iter().map(|solid| Drawing { solids: vec![solid], contours: Vec::new() });
    let lines = contours.into_iter().map(|contour| Drawing { solids: Vec::new(), contours: vec![contour] });
    solids.chain(lines).map(Content::Drawing).collect()
}

impl Context<'_> {
    /// The joints between these pieces. An end on merged walls, or on a wall that is left out, is on the world.
    pub(super) fn joins(&mut self, pieces: &[Piece]) -> Vec<Join> {
        let mut places = HashMap::new();
        for (place, Piece { kind, .. }) in pieces.iter().enumerate() {
            if let Some(object) = kind.object.filter(|_| kind.moves || !kind.is_sensor) {
                places.entry(object).or_insert(place);
            }
        }
        let mut joins = Vec::new();
        for (ends, join) in std::mem::take(&mut self.pieces.joins) {
            match ends.map(|end| end.object.and_then(|object| places.get(&object).copied())) {
                [Some(a), b] if ends[0].moves && b != Some(a) && (b.is_some() || !ends[1].moves) => {
                    joins.push(Join { a, b, ..join });
                }
                _ => self.warn("a joint is left out, since it does not join a moving body of the level to another or to the world"),
            }
        }
        joins
    }

    /// Where a thing's geometry belongs; `None` if it is left out.
    pub(super) fn slot(&mut self, traits: &Traits) -> Result<Option<Slot>> {
        let marks = self.marks(traits);
        if !self.selection.keeps(traits.choice) || marks.is_left_out() {
            return Ok(None);
        }
        let pieces = &mut self.pieces;
        if !self.is_by_body {
            if !marks.is_sensor {
                return Ok(Some(WALLS));
            }
            if pieces.triggers.len() <= LISTED && !pieces.triggers.contains(&traits.name) {
                pieces.triggers.push(traits.name.clone());
            }
            return Ok((!self.options.only.is_empty()).then_some(TRIGGERS));
        }
        pieces.property_bytes.spend(traits.bytes + traits.name.len() + traits.class.len())?;
        let kind = Kind {
            object: traits.object.filter(|_| traits.has_own_name || marks.needs_volume()),
            name: traits.name.clone(),
            class: traits.class.clone(),
            properties: traits.properties.clone(),
            rules: self.selection.rules(traits.choice).map(|(index, _)| index).collect(),
            is_sensor: marks.is_sensor,
            moves: marks.moves,
        };
        // The parts of an object that moves must stay together, however they differ.
        let key = match kind {
            Kind { object: object @ Some(_), moves: true, is_sensor, .. } => {
                Kind { object, moves: true, is_sensor, ..Kind::default() }
            }
            _ => kind.clone(),
        };
        let slot = *pieces.slots.entry(key).or_insert(pieces.kinds.len());
        if slot == pieces.kinds.len() {
            pieces.count.spend(1)?;
            pieces.kinds.push((kind, None));
        }
        Ok(Some(slot))
    }

    /// Notes a place that has a meaning and no geometry, unless it is not chosen.
    pub(super) fn marker(&mut self, traits: &Traits, position: &[f64]) -> Result<()> {
        if !self.selection.keeps(traits.choice) {
            return Ok(());
        }
        check_coordinates(position)?;
        self.pieces.count.spend(1)?;
        self.pieces.property_bytes.spend(traits.bytes + traits.name.len() + traits.class.len())?;
        self.pieces.markers.push(Marker {
            name: traits.name.to_string(),
            class: traits.class.to_string(),
            position: position.to_vec(),
            properties: Properties::clone(&traits.properties),
        });
        Ok(())
    }
}

/// What a reader collects for a slot.
pub(super) fn at<T: Default>(by_slot: &mut Vec<T>, slot: Slot) -> &mut T {
    if by_slot.len() <= slot {
        by_slot.resize_with(slot + 1, T::default);
    }
    &mut by_slot[slot]
}
