//! Viewers, and the rules that skip what they do not see.

use super::World;
use crate::body::BodyId;
use crate::error::Error;
use crate::math::Dimension;
use crate::step::{Exclusion, Viewer, ViewerId};

impl<D: Dimension> World<D> {
    /// Adds a viewer. It changes nothing until an [exclusion rule](Self::set_exclusion) or an
    /// [aimed projectile](crate::Body::aimed_by) asks what it sees.
    pub fn add_viewer(&mut self, viewer: Viewer<D>) -> Result<ViewerId, Error> {
        viewer.validate(&self.engine.state().bodies)?;
        Ok(self.engine.culling_mut().viewers_mut().add(viewer))
    }

    /// Moves or changes a viewer. It is cheap, so do it every frame.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer<D>) -> Result<(), Error> {
        viewer.validate(&self.engine.state().bodies)?;
        let viewers = self.engine.culling_mut().viewers_mut();
        let place = viewers.find(id)?;
        viewers.list[place].1 = viewer;
        Ok(())
    }

    /// Removes a viewer.
    pub fn remove_viewer(&mut self, id: ViewerId) -> Result<(), Error> {
        let viewers = self.engine.culling_mut().viewers_mut();
        _ = viewers.list.remove(viewers.find(id)?);
        Ok(())
    }

    /// The viewer as it was given, unless it was removed.
    pub fn viewer(&self, id: ViewerId) -> Option<Viewer<D>> {
        let viewers = &self.engine.culling().exclusions().viewers;
        Some(viewers.list[viewers.find(id).ok()?].1)
    }

    /// Every viewer, oldest first, in world coordinates and so without its body. One whose body was removed
    /// sees nothing, and is left out.
    pub fn viewers(&self) -> impl Iterator<Item = (ViewerId, Viewer<D>)> {
        let viewers = self.engine.culling().exclusions().viewers.list.iter();
        viewers.filter_map(|(id, viewer)| Some((*id, viewer.in_world(&self.engine.state().bodies)?)))
    }

    /// The rules that skip pairs of moving bodies.
    pub fn exclusion(&self) -> Exclusion {
        self.engine.culling().exclusions().rules
    }

    /// Sets the rules that skip pairs of moving bodies, from the next step on. Default: none.
    pub fn set_exclusion(&mut self, rules: Exclusion) -> Result<(), Error> {
        super::wrap::check_rules(self.wrap(), rules.checked()?)?;
        self.engine.culling_mut().set_rules(rules);
        Ok(())
    }

    /// Whether the last step left the body out for being out of view, too far, or in a room that is not seen.
    pub fn is_excluded(&self, id: BodyId) -> bool {
        self.get(id).is_some() && self.engine.culling().exclusions().is_excluded(id.index)
    }

    /// Changes the shooter whose view limits what this body meets. See [`Body::aimed_by`](crate::Body::aimed_by).
    pub fn set_aimed_by(&mut self, id: BodyId, shooter: Option<BodyId>) -> Result<(), Error> {
        self.check_named(shooter)?;
        self.refilter(id, |body| body.options_mut().aimed_by = shooter)
    }

    /// Changes whether exclusion applies to the body's pairs. See [`Body::exempt`](crate::Body::exempt).
    pub fn set_exempt(&mut self, id: BodyId, exempt: bool) -> Result<(), Error> {
        self.refilter(id, |body| body.options_mut().exempt = exempt)
    }
}
