//! What a thing in a file inherits from the layers, objects and tiles around it.

use std::sync::Arc;

use serde_json::Value;

use super::Context;
use super::error::{Result, quoted};
use super::marks::{Marks, Properties, flag, is_flag, simplified};
use super::selection::Choice;

/// A thing's names and properties, with all that it inherits.
#[derive(Clone, Default)]
pub(super) struct Traits {
    pub(super) choice: Choice,
    /// Whether `only` names the layer that it is directly on.
    pub(super) is_layer_named: bool,
    /// Whether `only` names the object or the tile, and not just something around it.
    pub(super) is_named: bool,
    /// What its body is called: the object's name, or else its class, or else its layer's name.
    pub(super) name: Arc<str>,
    pub(super) class: Arc<str>,
    /// The object that it is a part of, by a number that is unique in the file.
    pub(super) object: Option<u32>,
    /// Whether `name` is an object's own.
    pub(super) has_own_name: bool,
    /// Without the flags that `marks` stands for.
    pub(super) properties: Arc<Properties>,
    /// At least the memory that `properties` takes.
    pub(super) bytes: usize,
    /// By the file alone; see [`Context::marks`].
    pub(super) marks: Marks,
}

impl Context<'_> {
    /// Enters a layer or a group of layers. An empty name or class is none.
    pub(super) fn layer(
        &mut self,
        outer: &Traits,
        name: &str,
        class: &str,
        own: &Properties,
    ) -> Result<Traits> {
        let mut traits = Traits { is_named: false, ..outer.clone() };
        traits.is_layer_named = self.choose(&mut traits, name) | self.choose(&mut traits, class);
        self.pieces.note_group(name);
        traits.marks.guess(name);
        traits.marks.guess(class);
        if !class.is_empty() {
            traits.class = class.into();
        }
        if let Some(name) = [name, class].into_iter().find(|name| !name.is_empty() && !outer.has_own_name) {
            traits.name = name.into();
        }
        self.inherit(traits, own)
    }

    /// Enters something that can be a body of its own. Inside an object that moves it is a part of that,
    /// unless it states its own `motion`.
    pub(super) fn object(
        &mut self,
        outer: &Traits,
        name: &str,
        class: &str,
        own: &Properties,
    ) -> Result<Traits> {
        let mut traits = outer.clone();
        traits.is_named |= self.choose(&mut traits, name);
        let has_motion = own.keys().any(|key| simplified(key) == "motion");
        let is_carried = outer.object.is_some() && self.marks(outer).moves;
        if has_motion || !(is_carried || (outer.has_own_name && name.is_empty())) {
            traits.object = Some(self.pieces.number_object());
            if !name.is_empty() {
                (traits.name, traits.has_own_name) = (name.into(), true);
            }
        }
        self.classify(&mut traits, class);
        self.inherit(traits, own)
    }

    /// Enters something that many places share, such as a tile, one of its shapes or a tag.
    pub(super) fn tile(&mut self, outer: &Traits, class: &str, own: &Properties) -> Result<Traits> {
        let mut traits = outer.clone();
        self.classify(&mut traits, class);
        let mut traits = self.inherit(traits, own)?;
        traits.marks.keep_open(outer.marks);
        Ok(traits)
    }

    /// Lets a thing be chosen by one more name, and says whether `only` has it.
    pub(super) fn choose(&mut self, traits: &mut Traits, name: &str) -> bool {
        let own = self.selection.enter(Choice::default(), name);
        traits.choice = traits.choice.and(own);
        own.named
    }

    /// What the file says about a thing, and then the user's rules.
    pub(super) fn marks(&self, traits: &Traits) -> Marks {
        let mut marks = traits.marks;
        self.selection.rules(traits.choice).for_each(|(_, rule)| marks.overrule(&rule.keys));
        marks
    }

    fn classify(&mut self, traits: &mut Traits, class: &str) {
        if class.is_empty() {
            return;
        }
        traits.is_named |= self.choose(traits, class);
        traits.marks.guess(class);
        traits.class = class.into();
        if !traits.has_own_name {
            traits.name = traits.class.clone();
        }
    }

    fn inherit(&mut self, mut traits: Traits, own: &Properties) -> Result<Traits> {
        if own.is_empty() {
            return Ok(traits);
        }
        traits.bytes += own.iter().map(|(name, value)| name.len() + size(value)).sum::<usize>();
        self.pieces.property_bytes.spend(traits.bytes)?;
        traits.marks.apply(own);
        for (name, value) in own.iter().filter(|(name, value)| !is_flag(name, value)) {
            if matches!(name.as_str(), "collides" | "sensor") && flag(value).is_none() && !value.is_null() {
                let value = quoted(&value.to_string());
                self.warn(format!("the property `{name}` is ignored, as {value} is neither true nor false"));
            }
            Arc::make_mut(&mut traits.properties).insert(name.clone(), value.clone());
        }
        Ok(traits)
    }
}

/// About the memory that a value takes in a table, in bytes.
fn size(value: &Value) -> usize {
    64 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.iter().map(|(name, value)| name.len() + size(value)).sum(),
        _ => 0,
    }
}
