//! Building the tree from the top, by the surface area heuristic on binned samples.

use std::array::from_fn;

use super::{AREA_DEPTH, Child, Row, Tree, WIDTH};
use crate::math::Dimension;
use crate::sort::Sort;

const BINS: usize = 8;

/// A split is chosen from about this many of a group's items, plus the square root of their number.
const SAMPLES: usize = 24;

/// Twins are met at most this often, as a share of the meetings of both alone. Equal boxes have a half.
const TWIN_EXPOSURE: f64 = 0.65;

/// Four lanes, so that a union is two vector instructions. Unused axes are zero.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: [f32; 4],
    pub max: [f32; 4],
}

impl Bounds {
    const EMPTY: Self = Self { min: [f32::INFINITY; 4], max: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            min: from_fn(|i| if self.min[i] < other.min[i] { self.min[i] } else { other.min[i] }),
            max: from_fn(|i| if self.max[i] > other.max[i] { self.max[i] } else { other.max[i] }),
        }
    }

    /// Twice the centre.
    #[inline(always)]
    fn middle(&self) -> [f32; 4] {
        from_fn(|i| self.min[i] + self.max[i])
    }

    /// In proportion to the chance that a random line meets the box.
    #[inline(always)]
    fn exposure<D: Dimension>(&self) -> f64 {
        let [x, y, z] = from_fn(|i| f64::from(self.max[i] - self.min[i]));
        if D::AXES == 2 { x + y } else { x * y + (x + y) * z }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub bounds: Bounds,
    pub child: Child,
}

pub(super) fn join_twins<D: Dimension>(items: &mut Vec<Item>) {
    items.dedup_by(|second, first| {
        let both = first.bounds.union(second.bounds);
        let apart = first.bounds.exposure::<D>() + second.bounds.exposure::<D>();
        let joins = !first.child.has_twin() && both.exposure::<D>() <= TWIN_EXPOSURE * apart;
        if joins {
            *first = Item { bounds: both, child: first.child.with_twin() };
        }
        joins
    });
}

/// A run of items that will be one child.
#[derive(Clone, Copy)]
struct Group {
    start: usize,
    count: usize,
    bounds: Bounds,
}

impl Group {
    fn new(items: &[Item], start: usize, count: usize) -> Self {
        let bounds =
            items[start..start + count].iter().fold(Bounds::EMPTY, |all, item| all.union(item.bounds));
        Self { start, count, bounds }
    }
}

/// Returns the rows of the nodes, and the tree's depth.
pub(super) fn rows<D: Dimension>(items: &mut [Item]) -> (Vec<Row>, usize) {
    let rows = Vec::with_capacity(items.len().div_ceil(4) * Tree::<D>::ROWS);
    let mut builder = Builder { rows, spare: items.to_vec(), depth: 0 };
    if !items.is_empty() {
        add_node::<D>(&mut builder, items, Group::new(items, 0, items.len()), 1);
    }
    builder.rows.shrink_to_fit();
    (builder.rows, builder.depth)
}

struct Builder {
    rows: Vec<Row>,
    spare: Vec<Item>,
    depth: usize,
}

fn add_node<D: Dimension>(builder: &mut Builder, items: &mut [Item], whole: Group, depth: usize) -> Child {
    builder.depth = builder.depth.max(depth);
    let rows = &mut builder.rows;
    let first = rows.len();
    for _ in 0..D::AXES {
        rows.extend([Row([f32::INFINITY; WIDTH]), Row([f32::NEG_INFINITY; WIDTH])]);
    }
    rows.push(Row([0.0; WIDTH]));

    let (groups, count) = divide::<D>(items, &mut builder.spare, whole, depth <= AREA_DEPTH);
    for (lane, &group) in groups[..count].iter().enumerate() {
        let child = match group.count {
            1 => items[group.start].child,
            _ => add_node::<D>(builder, items, group, depth + 1),
        };
        let rows = &mut builder.rows;
        for axis in 0..D::AXES {
            rows[first + 2 * axis].0[lane] = group.bounds.min[axis];
            rows[first + 2 * axis + 1].0[lane] = group.bounds.max[axis];
        }
        rows[first + 2 * D::AXES].0[lane] = f32::from_bits(child.0);
    }
    Child::node(first)
}

/// Splits the heaviest group until the node is full. A group that would fit one node is not split, which keeps
/// the lowest nodes well filled, but it is spread into this node if there is room.
fn divide<D: Dimension>(
    items: &mut [Item],
    spare: &mut [Item],
    whole: Group,
    by_area: bool,
) -> ([Group; WIDTH], usize) {
    let (mut groups, mut count) = ([whole; WIDTH], 1);
    let weight = |group: &Group| if by_area { group.bounds.exposure::<D>() } else { group.count as f64 };
    loop {
        let room = WIDTH - count;
        let can_open = |size: usize| if size > WIDTH { room > 0 } else { size > 1 && size <= room + 1 };
        let heaviest = (0..count)
            .filter(|&place| can_open(groups[place].count))
            .max_by(|&a, &b| weight(&groups[a]).total_cmp(&weight(&groups[b])));
        let Some(place) = heaviest else { return (groups, count) };
        let Group { start, count: size, bounds } = groups[place];
        if size > WIDTH {
            let run = &mut items[start..start + size];
            let left = by_area
                .then(|| split_by_area::<D>(run, spare))
                .flatten()
                .unwrap_or_else(|| halve::<D>(run, bounds));
            groups[place] = Group::new(items, start, left);
            groups[count] = Group::new(items, start + left, size - left);
            count += 1;
        } else {
            for (offset, place) in std::iter::once(place).chain(count..count + size - 1).enumerate() {
                groups[place] =
                    Group { start: start + offset, count: 1, bounds: items[start + offset].bounds };
            }
            count += size - 1;
        }
    }
}

/// Reorders the items into two runs and returns the length of the first, unless the sample's centres coincide.
fn split_by_area<D: Dimension>(items: &mut [Item], spare: &mut [Item]) -> Option<usize> {
    // An odd stride does not fall in step with the pairs and grids that meshes are made of.
    let stride = (items.len() / (SAMPLES + items.len().isqrt())) | 1;
    let sample = || items.iter().step_by(stride).map(|item| &item.bounds);
    let span =
        sample().map(Bounds::middle).fold(Bounds::EMPTY, |all, at| all.union(Bounds { min: at, max: at }));
    let scale: [f32; 4] =
        from_fn(|i| BINS as f32 / (span.max[i] - span.min[i]).max(f32::MIN_POSITIVE * BINS as f32));
    let place = |middle: f32, axis: usize| (middle - span.min[axis]) * scale[axis];

    let mut bins = [[(Bounds::EMPTY, 0_u32); BINS]; 3];
    for bounds in sample() {
        let middle = bounds.middle();
        for axis in 0..D::AXES {
            let bin = &mut bins[axis][usize::from(place(middle[axis], axis) as u8).min(BINS - 1)];
            *bin = (bin.0.union(*bounds), bin.1 + 1);
        }
    }

    let (mut least_cost, mut best) = (f64::INFINITY, None);
    for (axis, bins) in bins[..D::AXES].iter().enumerate() {
        let mut costs = [0.0; BINS];
        let (mut left, mut right) = (bins[0], bins[BINS - 1]);
        for cut in 1..BINS {
            // An empty side costs infinity times zero, and that NaN is never the least.
            costs[cut] += left.0.exposure::<D>() * f64::from(left.1);
            costs[BINS - cut] += right.0.exposure::<D>() * f64::from(right.1);
            left = (left.0.union(bins[cut].0), left.1 + bins[cut].1);
            right = (right.0.union(bins[BINS - 1 - cut].0), right.1 + bins[BINS - 1 - cut].1);
        }
        for (cut, &cost) in costs.iter().enumerate().skip(1) {
            if cost < least_cost {
                (least_cost, best) = (cost, Some((axis, cut as f32)));
            }
        }
    }

    let (axis, cut) = best?;
    let (mut left, mut right) = (0, 0);
    // Writing every item to both sides is faster than a branch that cannot be predicted.
    for index in 0..items.len() {
        let bounds = &items[index].bounds;
        let is_left = place(bounds.min[axis] + bounds.max[axis], axis) < cut;
        (items[left], spare[right]) = (items[index], items[index]);
        left += usize::from(is_left);
        right += usize::from(!is_left);
    }
    items[left..].copy_from_slice(&spare[..right]);
    Some(left)
}

/// Splits at the median of the longest axis. The sort is stable, so the tree is the same with any compiler.
fn halve<D: Dimension>(items: &mut [Item], bounds: Bounds) -> usize {
    let size = |axis: usize| bounds.max[axis] - bounds.min[axis];
    let axis = (1..D::AXES).fold(0, |best, axis| if size(axis) > size(best) { axis } else { best });
    items.order_stably_by(|a, b| a.bounds.middle()[axis].total_cmp(&b.bounds.middle()[axis]));
    items.len() / 2
}
