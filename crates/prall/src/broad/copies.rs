//! Overlaps across the edges of a world that wraps, for a [`PairFinder`](super::PairFinder), which knows of none.

use crate::body::Bodies;
use crate::math::{Aabb, Dimension, Image};

/// The boxes that were added to a list, to stand for images of its own.
#[derive(Debug, Default)]
pub(crate) struct Copies {
    /// The length of the list before.
    originals: u32,
    /// For each added box, the place of its original.
    added: Vec<(u32, Image)>,
}

impl Copies {
    /// Adds the images that may overlap an original. Of two opposite images only one is needed, since it gives the
    /// same pairs from the other side.
    pub fn add_to<D: Dimension>(&mut self, boxes: &mut Vec<Aabb<D>>, bodies: &Bodies<D>) {
        self.originals = boxes.len() as u32;
        self.added.clear();
        let Some(wrap) = bodies.wrap() else { return };
        let Some(all) = boxes.iter().copied().filter(Aabb::is_finite).reduce(Aabb::union) else { return };
        for place in 0..self.originals {
            let own = boxes[place as usize];
            for image in wrap.laps_between(&all, &own).map(Image::of).take_while(|_| own.is_finite()) {
                if image > Image::HOME {
                    boxes.push(bodies.region_for(&own, -image));
                    self.added.push((place, image));
                }
            }
        }
    }

    /// The originals behind two boxes that overlap, and the image of the second. None if that is no new pair.
    #[inline]
    pub fn originals<D: Dimension>(&self, [a, b]: [u32; 2], boxes: &[Aabb<D>]) -> Option<([u32; 2], Image)> {
        let Some(added) = a.max(b).checked_sub(self.originals) else { return Some(([a, b], Image::HOME)) };
        let (own, (other, image)) = (a.min(b), self.added[added as usize]);
        (own < self.originals && own != other && boxes[own as usize].is_finite())
            .then_some(([own, other], image))
    }
}
