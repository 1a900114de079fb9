//! A concave polygon as a few convex parts.

use glam::{DVec2, DVec3};

use super::Tree;
use super::hull::{self, turn};
use super::part::Part;
use crate::error::Error;
use crate::math::{Aabb, D2, Dimension, Vector};
use crate::sort::Sort;
use crate::tolerance::AREA_MISMATCH;

pub(super) fn split<D: Dimension>(points: &[D::Vector]) -> Result<Vec<Part<D>>, Error> {
    let mut ring: Vec<DVec2> = points.iter().map(|point| point.to_3d().truncate()).collect();
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    let touches_itself = check_sides(&ring)?;
    let corners = triangulate(&ring);
    // Where an outline touches itself it may also pass through, and then its loops cancel or cover each other.
    if misses_area(&ring, &corners) || touches_itself && has_overlap(&ring, corners.as_chunks().0) {
        return Err(Error::invalid("points", "must not cross their own outline, but do at a corner"));
    }
    let enclose = |piece: Vec<usize>| {
        hull::enclose(&piece.iter().map(|&index| D::Vector::from_3d(ring[index].to_3d())).collect::<Vec<_>>())
    };
    let pieces = join_convex(&ring, &corners);
    let parts: Vec<_> = pieces.into_iter().map(enclose).filter(|part| part.thickness() > 0.0).collect();
    if parts.is_empty() {
        return Err(Error::invalid("points", "must enclose an area, but lie in one line; use a contour"));
    }
    Ok(parts)
}

/// Refuses sides that pass through each other. Returns whether any touch that are not neighbours.
fn check_sides(ring: &[DVec2]) -> Result<bool, Error> {
    let side = |index: usize| (ring[index], ring[(index + 1) % ring.len()]);
    let boxes: Vec<Aabb<D2>> =
        (0..ring.len()).map(side).map(|(a, b)| Aabb { min: a.min(b), max: a.max(b) }).collect();
    let tree = Tree::build(&boxes);
    let (mut crossing, mut touches) = (None, false);
    for index in 0..ring.len() {
        let (a, b) = side(index);
        tree.sweep(a, b - a, 0.0, 1.0, |other| {
            let (c, d) = side(other as usize);
            let (from, to) = (turn(c, d, a), turn(c, d, b));
            let apart = f64::max(from * to, turn(a, b, c) * turn(a, b, d));
            if apart < 0.0 {
                crossing = Some(a + (b - a) * (from / (from - to)));
            }
            touches |= apart == 0.0 && (2..ring.len() - 1).contains(&index.abs_diff(other as usize));
            1.0
        });
        if let Some(point) = crossing {
            return Err(Error::invalid(
                "points",
                format!("must not cross their own outline, but do at {point}"),
            ));
        }
    }
    Ok(touches)
}

/// The corners of counter-clockwise triangles, three by three.
fn triangulate(ring: &[DVec2]) -> Vec<usize> {
    let coordinates: Vec<[f64; 2]> = ring.iter().map(|point| point.to_array()).collect();
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut_slice(&coordinates, &[], &mut corners);
    // Delaunay flips remove most slivers, which would make thin parts.
    earcut::refine(&mut corners, &coordinates);

    for triangle in corners.as_chunks_mut::<3>().0 {
        if doubled_area(ring, triangle) < 0.0 {
            triangle.reverse();
        }
    }
    corners
}

fn doubled_area(ring: &[DVec2], &[a, b, c]: &[usize; 3]) -> f64 {
    turn(ring[a], ring[b], ring[c])
}

/// Whether the triangles differ from the outline in their area or its first moments.
fn misses_area(ring: &[DVec2], corners: &[usize]) -> bool {
    let size = ring.iter().map(|point| point.distance(ring[0])).fold(f64::MIN_POSITIVE, f64::max);
    let moments = |triangle: &[usize; 3]| {
        let arms: DVec2 = triangle.iter().map(|&corner| (ring[corner] - ring[0]) / size).sum();
        arms.extend(1.0) * doubled_area(ring, triangle)
    };
    let covered: DVec3 = corners.as_chunks().0.iter().map(moments).sum();
    let fan = (2..ring.len()).map(|last| moments(&[0, last - 1, last]));
    let enclosed: DVec3 = fan.clone().sum();
    covered.distance(enclosed * enclosed.z.signum())
        > AREA_MISMATCH * fan.map(|term| term.z.abs()).sum::<f64>()
}

/// Whether the insides of two triangles meet.
fn has_overlap(ring: &[DVec2], triangles: &[[usize; 3]]) -> bool {
    let triangles: Vec<[DVec2; 3]> =
        triangles.iter().map(|triangle| triangle.map(|corner| ring[corner])).collect();
    let boxes: Vec<Aabb<D2>> = triangles.iter().filter_map(|&triangle| Aabb::from_points(triangle)).collect();
    let separates = |&[a, b, c]: &[DVec2; 3], other: &[DVec2; 3]| {
        let is_clear = |(from, to)| other.iter().all(|&point| turn(from, to, point) <= 0.0);
        turn(a, b, c) == 0.0 || [(a, b), (b, c), (c, a)].into_iter().any(is_clear)
    };
    let (tree, mut found) = (Tree::build(&boxes), false);
    for (index, triangle) in triangles.iter().enumerate() {
        tree.for_each_in(&boxes[index], |other| {
            let other_triangle = &triangles[other as usize];
            found |= other as usize > index
                && !separates(triangle, other_triangle)
                && !separates(other_triangle, triangle);
        });
    }
    found
}

/// Removes every diagonal whose two sides together are convex, after Hertel and Mehlhorn.
/// Those that leave the sharpest corners go first, which leaves room to remove more.
fn join_convex(ring: &[DVec2], corners: &[usize]) -> Vec<Vec<usize>> {
    // Half-edge i starts at corners[i].
    let mut next: Vec<usize> = (0..corners.len()).map(|edge| edge - edge % 3 + (edge + 1) % 3).collect();
    let mut previous: Vec<usize> = (0..corners.len()).map(|edge| next[next[edge]]).collect();
    let point = |edge: usize| ring[corners[edge]];

    let mut edges: Vec<_> =
        (0..corners.len()).map(|edge| ([corners[edge], corners[next[edge]]], edge)).collect();
    edges.order();
    let twin = |&([from, to], edge): &([usize; 2], usize)| {
        let place = edges.binary_search_by_key(&[to, from], |&(ends, _)| ends).ok()?;
        (from < to).then_some((edge, edges[place].1))
    };
    let mut diagonals: Vec<(usize, usize)> = edges.iter().filter_map(twin).collect();
    let heading = |edge: usize| (point(next[edge]) - point(edge)).normalize_or_zero();
    let bluntness = |&(edge, twin): &(usize, usize)| {
        let joint = |into: usize, out: usize| heading(previous[into]).dot(heading(next[out]));
        joint(edge, twin).max(joint(twin, edge))
    };
    diagonals.order_stably_by(|a, b| bluntness(a).total_cmp(&bluntness(b)));

    let mut is_used = vec![false; corners.len()];
    for (edge, twin) in diagonals {
        let joints = [(previous[edge], next[twin]), (previous[twin], next[edge])];
        let is_convex = |&(into, out): &(usize, usize)| {
            let (a, b, c) = (point(into), point(out), point(next[out]));
            let turn = turn(a, b, c);
            turn > 0.0 || turn == 0.0 && (b - a).dot(c - b) > 0.0
        };
        if !is_used[edge] && !is_used[twin] && joints.iter().all(is_convex) {
            for (into, out) in joints {
                (next[into], previous[out]) = (out, into);
            }
            (is_used[edge], is_used[twin]) = (true, true);
        }
    }

    let mut pieces = Vec::new();
    for mut edge in 0..corners.len() {
        let mut piece = Vec::new();
        while !std::mem::replace(&mut is_used[edge], true) {
            piece.push(corners[edge]);
            edge = next[edge];
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces
}
