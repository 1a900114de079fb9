//! Changing a body in place.

use super::joints::reattach_joints;
use crate::body::{Body, BodyState};
use crate::error::Error;
use crate::math::{Angular, Dimension, Vector};
use crate::step::Engine;
use crate::step::state::{Contact, Pair, Role, Sensed, State};

impl<D: Dimension> Engine<D> {
    /// The body keeps those of its contacts that still fit it, and so has no event for them.
    pub fn replace(&mut self, index: u32, body: Body<D>) -> Result<(), Error> {
        let state = &mut self.state;
        let stays = body.definition.pose == state.bodies[index].pose();
        let new = state.bodies.checked(body)?;
        let (keeps_points, keeps_drive) =
            (stays && has_same_form(&state.bodies[index], &new), state.bodies[index].motion == new.motion);

        state.interrupt(index);
        state.note_wall(index);
        let contacts = take_contacts(state, index, &mut self.edits.others);
        state.grid.remove(index);
        state.grid.forget_walls_of(index);
        state.bodies.replace(index, new);
        if let Some(support) = state.bodies[index].support.as_mut().filter(|_| !keeps_drive) {
            (support.force, support.torque, support.goal) = (D::Vector::ZERO, D::Spin::NONE, None);
            support.route = Default::default();
        }
        state.note_awake(index);
        state.mark_placed(index);
        restore_contacts(state, contacts, keeps_points);
        state.fold(index);
        self.culling.admit(state, index);
        reattach_joints(state, index);
        Ok(())
    }
}

/// Whether the points of one's contacts are those of the other's.
fn has_same_form<D: Dimension>(old: &BodyState<D>, new: &BodyState<D>) -> bool {
    old.motion == new.motion
        && old.shape() == new.shape()
        && old.flight().pivot == new.flight().pivot
        && old.one_way() == new.one_way()
}

/// A contact that was taken out, and how events name it if it is a sensor's.
type Taken<D> = (Contact<D>, Option<Sensed>);

/// Takes out the body's contacts without an event, and wakes what rests on it.
fn take_contacts<D: Dimension>(state: &mut State<D>, index: u32, list: &mut Vec<u32>) -> Vec<Taken<D>> {
    state.contacts.list_of(&state.bodies, index, list);
    let take = |&place: &u32| {
        let contact = state.contacts[place];
        if contact.is_solid() {
            contact.pair.bodies.into_iter().for_each(|body| state.wake(body));
        }
        state.contacts.remove(&mut state.bodies, place);
        (contact, (contact.role == Role::Sensing).then(|| state.sensed(contact.pair)))
    };
    list.iter().map(take).collect()
}

/// Puts back those that still fit, and reports the end of the others.
fn restore_contacts<D: Dimension>(state: &mut State<D>, mut contacts: Vec<Taken<D>>, keeps_points: bool) {
    contacts.retain_mut(|(contact, sensed)| {
        (contact.pair, contact.drift) =
            (Pair::new(&state.bodies, contact.pair.bodies, contact.pair.parts, contact.pair.image), None);
        let is_kept = (keeps_points || !contact.is_solid())
            && state.fits(contact)
            && sensed.is_none_or(|sensed| sensed == state.sensed(contact.pair));
        if is_kept {
            state.contacts.insert(&mut state.bodies, *contact);
            for index in contact.pair.bodies {
                if contact.is_solid() && state.bodies[index].is_dynamic() {
                    state.list_touching(index);
                }
            }
        }
        !is_kept && (contact.persistent || sensed.is_some())
    });
    for (place, &(contact, sensed)) in contacts.iter().enumerate() {
        let mut of_same_bodies = contacts[..place]
            .iter()
            .rev()
            .take_while(|(earlier, _)| earlier.pair.bodies == contact.pair.bodies);
        match sensed {
            _ if of_same_bodies.any(|&(_, earlier)| earlier == sensed) => {}
            Some(sensed) => state.report_exit(sensed),
            None => state.report_end(contact.pair),
        }
    }
}
