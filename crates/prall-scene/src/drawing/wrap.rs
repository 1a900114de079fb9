//! A world that wraps: its box, the images of its bodies, and paths that go over its edges.

use prall::glam::DVec3;
use prall::{Aabb, BodyState, D3, Dimension, Pose, Vector, World, Wrap};

use super::guides::Polyline;

/// A straight leg is cut at no more edges than this. More lines would only fill the box.
const CUTS_PER_LEG: usize = 256;

/// The world's wrap, for points in space.
pub fn in_space<D: Dimension>(world: &World<D>) -> Option<Wrap<D3>> {
    let wrap = world.wrap()?;
    Wrap::on_axes(wrap.bounds().min.to_3d(), wrap.bounds().max.to_3d(), &wrap.axes().collect::<Vec<_>>()).ok()
}

/// The body's pose and bounds, for each of its images that shows within the world's wrap. One without a wrap has one.
pub fn images<D: Dimension>(
    world: &World<D>,
    body: &BodyState<D>,
) -> impl Iterator<Item = (Pose<D>, Aabb<D>)> + use<D> {
    let pose = body.pose();
    let Aabb { min, max } = body.shape().bounds(&pose);
    let copies = world.wrap().map(|wrap| wrap.copies(&Aabb { min, max }));
    let itself = copies.is_none().then_some(D::Vector::ZERO);
    copies.into_iter().flatten().chain(itself).map(move |shift| {
        (Pose { position: pose.position + shift, ..pose }, Aabb { min: min + shift, max: max + shift })
    })
}

/// The wrap's box on the axes that wrap, and `bounds` on the others.
pub fn stage(wrap: &Wrap<D3>, mut bounds: Aabb<D3>) -> Aabb<D3> {
    for axis in wrap.axes() {
        (bounds.min[axis], bounds.max[axis]) = (wrap.bounds().min[axis], wrap.bounds().max[axis]);
    }
    bounds
}

/// The rims of those sides of the [`stage`] at which the world wraps.
pub fn edges(wrap: &Wrap<D3>, bounds: Aabb<D3>) -> Vec<Polyline> {
    let Aabb { min, max } = stage(wrap, bounds);
    let rim = |axis: usize, side: DVec3| {
        let corner = |[first, second]: [DVec3; 2]| {
            DVec3::from_fn(|other| [side, first, second][(other + 3 - axis) % 3][other])
        };
        [[min, min], [max, min], [max, max], [min, max], [min, min]].map(corner).to_vec()
    };
    wrap.axes().flat_map(|axis| [rim(axis, min), rim(axis, max)]).collect()
}

/// Cuts a path that runs on without jumps into pieces within the box.
pub fn fold_path(wrap: &Wrap<D3>, path: &[DVec3]) -> Vec<Polyline> {
    let (Aabb { min, max }, mut pieces) = (wrap.bounds(), Vec::new());
    let Some(mut at) = path.first().map(|&first| wrap.fold(first)) else { return pieces };
    let mut piece = vec![at];
    for leg in path.windows(2) {
        let mut way = leg[1] - leg[0];
        for _ in 0..CUTS_PER_LEG {
            let edge = |axis: usize| if way[axis] > 0.0 { max[axis] } else { min[axis] };
            let exits = wrap
                .axes()
                .filter(|&axis| way[axis] != 0.0)
                .map(|axis| ((edge(axis) - at[axis]) / way[axis], axis));
            let Some((share, axis)) = exits.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|exit| exit.0 < 1.0)
            else {
                break;
            };
            at += way * share;
            piece.push(at);
            at[axis] -= wrap.period()[axis].copysign(way[axis]);
            way *= 1.0 - share;
            pieces.push(std::mem::replace(&mut piece, vec![at]));
        }
        at += way;
        if !stage(wrap, Aabb::from_corners(at, at)).contains(at) {
            at = wrap.fold(at);
            pieces.push(std::mem::take(&mut piece));
        }
        piece.push(at);
    }
    pieces.push(piece);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leaves_on_one_side_and_comes_back_on_the_other() {
        let wrap = Wrap::on_axes([0.0; 3], [4.0, 0.0, 0.0], &[0]).unwrap();
        let points =
            |points: &[[f64; 2]]| points.iter().map(|&[x, y]| DVec3::new(x, y, 0.0)).collect::<Vec<_>>();
        let pieces = fold_path(&wrap, &points(&[[7.0, 0.0], [9.0, 2.0], [7.0, 4.0]]));
        let expected =
            [&[[3.0, 0.0], [4.0, 1.0]][..], &[[0.0, 1.0], [1.0, 2.0], [0.0, 3.0]], &[[4.0, 3.0], [3.0, 4.0]]];
        assert_eq!(pieces, expected.map(points));
    }
}
