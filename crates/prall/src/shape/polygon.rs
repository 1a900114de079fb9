//! A concave polygon as a few convex parts.

use glam::DVec2;

use super::Tree;
use super::hull::{self, turn};
use super::part::Part;
use crate::error::Error;
use crate::math::{Aabb, D2, Dimension, Vector};
use crate::tolerance::AREA_MISMATCH;

pub(super) fn split<D: Dimension>(points: &[D::Vector]) -> Result<Vec<Part<D>>, Error> {
    let mut ring: Vec<DVec2> = points.iter().map(|point| point.to_3d().truncate()).collect();
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    if let Some(point) = crossing(&ring) {
        return Err(Error::invalid("points", format!("must not cross their own outline, but do at {point}")));
    }
    let enclose = |piece: Vec<usize>| {
        hull::enclose(&piece.iter().map(|&index| D::Vector::from_3d(ring[index].to_3d())).collect::<Vec<_>>())
    };
    let pieces = join_convex(&ring, &triangulate(&ring)?);
    let parts: Vec<_> = pieces.into_iter().map(enclose).filter(|part| part.thickness() > 0.0).collect();
    if parts.is_empty() {
        return Err(Error::invalid("points", "must enclose an area, but lie in one line; use a contour"));
    }
    Ok(parts)
}

/// A point where two sides pass through each other.
fn crossing(ring: &[DVec2]) -> Option<DVec2> {
    let side = |index: usize| (ring[index], ring[(index + 1) % ring.len()]);
    let boxes: Vec<Aabb<D2>> =
        (0..ring.len()).map(side).map(|(a, b)| Aabb { min: a.min(b), max: a.max(b) }).collect();
    let tree = Tree::build(&boxes);
    (0..ring.len()).find_map(|index| {
        let ((a, b), mut found) = (side(index), None);
        tree.sweep(a, b - a, 0.0, 1.0, |other| {
            let (c, d) = side(other as usize);
            let (from, to) = (turn(c, d, a), turn(c, d, b));
            if from * to < 0.0 && turn(a, b, c) * turn(a, b, d) < 0.0 {
                found = Some(a + (b - a) * (from / (from - to)));
            }
            1.0
        });
        found
    })
}

/// The corners of counter-clockwise triangles, three by three.
fn triangulate(ring: &[DVec2]) -> Result<Vec<usize>, Error> {
    let coordinates: Vec<[f64; 2]> = ring.iter().map(|point| point.to_array()).collect();
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut_slice(&coordinates, &[], &mut corners);
    // Delaunay flips remove most slivers, which would make thin parts.
    earcut::refine(&mut corners, &coordinates);

    let mut covered = 0.0;
    for triangle in corners.as_chunks_mut::<3>().0 {
        let area = turn(ring[triangle[0]], ring[triangle[1]], ring[triangle[2]]);
        covered += area.abs();
        if area < 0.0 {
            triangle.reverse();
        }
    }
    // An outline that crosses itself exactly at a corner has loops whose areas cancel or count twice.
    let fan = ring.windows(2).map(|side| turn(ring[0], side[0], side[1]));
    let (enclosed, swept) = fan.fold((0.0, 0.0), |(sum, size), area| (sum + area, size + area.abs()));
    if (covered - f64::abs(enclosed)).abs() > AREA_MISMATCH * swept {
        return Err(Error::invalid("points", "must not cross their own outline, but do at a corner"));
    }
    Ok(corners)
}

/// Removes every diagonal whose two sides together are convex, after Hertel and Mehlhorn. The longest go first.
fn join_convex(ring: &[DVec2], corners: &[usize]) -> Vec<Vec<usize>> {
    // Half-edge i starts at corners[i].
    let mut next: Vec<usize> = (0..corners.len()).map(|edge| edge - edge % 3 + (edge + 1) % 3).collect();
    let mut previous: Vec<usize> = (0..corners.len()).map(|edge| next[next[edge]]).collect();
    let point = |edge: usize| ring[corners[edge]];

    let mut edges: Vec<_> =
        (0..corners.len()).map(|edge| ([corners[edge], corners[next[edge]]], edge)).collect();
    edges.sort_unstable();
    let twin = |&([from, to], edge): &([usize; 2], usize)| {
        let place = edges.binary_search_by_key(&[to, from], |&(ends, _)| ends).ok()?;
        (from < to).then_some((edge, edges[place].1))
    };
    let mut diagonals: Vec<(usize, usize)> = edges.iter().filter_map(twin).collect();
    let length = |&(edge, twin): &(usize, usize)| point(edge).distance_squared(point(twin));
    diagonals.sort_by(|a, b| length(b).total_cmp(&length(a)));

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
