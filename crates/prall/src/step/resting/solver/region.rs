//! The order in which an island's contacts are solved. It depends on the island alone, never on the threads.
//!
//! The bodies are numbered breadth first, so each touches only those with nearby numbers. Their list is halved
//! again and again. Two halves can be solved side by side, and then the *border* of contacts between them.

use super::body::{SolverBody, Traits};
use super::rows::Rows;
use crate::math::{Dimension, Each};
use crate::parallel::Team;
use crate::tolerance::REGION_BODIES;

/// A resting contact. An island lists them by their lesser place.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct Edge {
    /// Of bodies A and B.
    pub places: [u32; 2],
    pub contact: u32,
    pub point_count: u8,
}

impl Edge {
    /// Whether two faces lie on each other.
    pub fn is_flat<D: Dimension>(&self) -> bool {
        usize::from(self.point_count) >= D::AXES
    }

    #[inline(always)]
    fn span(&self) -> [usize; 2] {
        let [a, b] = self.places;
        [a.min(b) as usize, a.max(b) as usize]
    }
}

/// The contacts within a list of bodies that is halved no further, or those of a border.
#[derive(Debug, Default)]
pub(super) struct Region<D: Dimension> {
    /// In the order of solving, with places that count from the region's first body.
    pub edges: Vec<Edge>,
    /// Where each run of them ends that can share batches.
    pub runs: Vec<u32>,
    pub rows: Rows<D>,
    /// The place of its first body in the island.
    pub first: usize,
    /// The colours that each body has, and each contact's place in the island's list and its run.
    colours: Vec<u64>,
    coloured: Vec<(u32, u32)>,
}

/// A region with its bodies.
pub(super) struct RegionView<'a, D: Dimension> {
    pub region: &'a mut Region<D>,
    pub bodies: &'a mut [SolverBody<D>],
    pub traits: &'a mut [Traits<D>],
    /// The place of the first in the island.
    pub first: usize,
}

/// When a sweep comes to a region.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visit {
    /// To a border, before its halves and after them.
    Before,
    After,
    /// To any other, which alone owns its bodies.
    Only,
}

impl<D: Dimension> RegionView<'_, D> {
    /// Picks the region's edges from the island's, and colours them so that no two of a colour share a body.
    pub fn arrange(&mut self, all: &[Edge], is_border: bool) {
        let (first, count) = (self.first, self.bodies.len());
        let (middle, end) = (first + count / 2, first + count);
        let (lesser, greater) =
            if is_border { (first..middle, middle..end) } else { (first..end, first..end) };
        let [from, to] =
            [lesser.start, lesser.end].map(|place| all.partition_point(|edge| edge.span()[0] < place));

        self.region.first = first;
        let Region { edges, runs, colours, coloured, .. } = &mut *self.region;
        colours.clear();
        colours.resize(count, 0);
        coloured.clear();
        runs.clear();
        for (edge, number) in all[from..to].iter().zip(from as u32..) {
            if !greater.contains(&edge.span()[1]) {
                continue;
            }
            let [a, b] = edge.places.each(|place| place as usize - first);
            let taken = colours[a] | colours[b];
            let colour = !taken & taken.wrapping_add(1);
            colours[a] |= colour;
            colours[b] |= colour;
            let is_central = self.traits[a].is_central && self.traits[b].is_central;
            let kind = if is_central { 0 } else { 1 + usize::from(edge.point_count > 1) };
            // When the colours run out, each further contact has a run of its own.
            let run = match colour {
                0 => runs.len().max(3 * u64::BITS as usize),
                _ => 3 * colour.trailing_zeros() as usize + kind,
            };
            if run >= runs.len() {
                runs.resize(run + 1, 0);
            }
            runs[run] += 1;
            coloured.push((number, run as u32));
        }

        // A counting sort, which takes each run from its length to its start, and on to its end.
        runs.iter_mut().fold(0, |start, run| start + std::mem::replace(run, start));
        edges.resize(coloured.len(), Edge::default());
        for &(number, run) in coloured.iter() {
            let (edge, next) = (all[number as usize], &mut runs[run as usize]);
            edges[*next as usize] = Edge { places: edge.places.each(|place| place - first as u32), ..edge };
            *next += 1;
        }
    }
}

/// The regions of an island, borders included.
#[inline]
pub(super) fn count_for(bodies: usize) -> usize {
    2 * bodies.div_ceil(REGION_BODIES).next_power_of_two() - 1
}

/// Does `work` on each region. The border is the middle one, between those of its two halves. What `work` gives
/// before the halves is dropped.
pub(super) fn sweep<D: Dimension, T: Send>(
    team: Team,
    regions: &mut [Region<D>],
    (bodies, traits, first): (&mut [SolverBody<D>], &mut [Traits<D>], usize),
    work: &(impl Fn(RegionView<D>, Visit) -> T + Sync),
    merge: &(impl Fn(T, T) -> T + Sync),
) -> T {
    let (lower, rest) = regions.split_at_mut(regions.len() / 2);
    let (region, upper) = rest.split_first_mut().expect("the number of regions is odd");
    if lower.is_empty() {
        return work(RegionView { region, bodies, traits, first }, Visit::Only);
    }
    work(RegionView { region, bodies, traits, first }, Visit::Before);
    let middle = bodies.len() / 2;
    let (moving, fixed) = (bodies.split_at_mut(middle), traits.split_at_mut(middle));
    let (a, b) = team.join(
        || sweep(team, lower, (moving.0, fixed.0, first), work, merge),
        || sweep(team, upper, (moving.1, fixed.1, first + middle), work, merge),
    );
    merge(merge(a, b), work(RegionView { region, bodies, traits, first }, Visit::After))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::D2;

    /// Sweeps a strip in which each body touches the next three. Gives each run's contacts with their bodies.
    fn runs_of_a_strip(count: usize) -> Vec<Vec<(u32, [usize; 2])>> {
        let pairs = (0..count as u32).flat_map(|a| (a + 1..(a + 4).min(count as u32)).map(move |b| [a, b]));
        let all: Vec<Edge> =
            pairs.zip(0..).map(|(places, contact)| Edge { places, contact, ..Edge::default() }).collect();
        let mut regions: Vec<Region<D2>> = (0..count_for(count)).map(|_| Region::default()).collect();
        let (mut bodies, mut traits) = (vec![SolverBody::default(); count], vec![Traits::IMMOVABLE; count]);
        let arrange = |mut view: RegionView<D2>, visit| {
            view.arrange(&all, visit != Visit::Only);
            let Region { edges, runs, .. } = &*view.region;
            let starts = std::iter::once(&0).chain(runs);
            let named = |edge: &Edge| (edge.contact, edge.span().map(|place| place + view.first));
            starts
                .zip(runs)
                .map(|(&start, &end)| edges[start as usize..end as usize].iter().map(named).collect())
                .collect()
        };
        sweep(Team::ALONE, &mut regions, (&mut bodies, &mut traits, 0), &arrange, &|a: Vec<_>, b| {
            [a, b].concat()
        })
    }

    #[test]
    fn every_contact_is_solved_once_and_no_run_shares_a_body() {
        for count in [5, REGION_BODIES, 3 * REGION_BODIES + 1] {
            let runs = runs_of_a_strip(count);
            let mut contacts: Vec<u32> = runs.iter().flatten().map(|edge| edge.0).collect();
            contacts.sort_unstable();
            assert!(contacts.into_iter().eq(0..3 * count as u32 - 6));
            for run in runs {
                let mut bodies: Vec<usize> = run.iter().flat_map(|edge| edge.1).collect();
                bodies.sort_unstable();
                assert!(bodies.is_sorted_by(|a, b| a < b));
            }
        }
    }
}
