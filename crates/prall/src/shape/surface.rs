//! Contours, meshes and heightfields as segments and triangles.

use glam::DVec3;

use super::assembly::{PartList, check_count};
use super::part::Part;
use crate::error::{self, Error};
use crate::math::{Dimension, Each, Vector};

/// Repeated points make no segments. If all are the same, that point is the only part.
pub(super) fn contour<D: Dimension>(points: &[D::Vector], closed: bool) -> PartList<D> {
    let count = points.len() - usize::from(!closed || points.len() == 2);
    let list: PartList<D> = (0..count)
        .map(|index| (Part::segment(points[index], points[(index + 1) % points.len()], 0.0), index as u32))
        .filter(|(part, _)| matches!(part, Part::Segment { .. }))
        .collect();
    if list.parts.is_empty() {
        return PartList::from_iter([(Part::Point { centre: points[0], radius: 0.0 }, 0)]);
    }
    list
}

/// Lists no parts if all are proper triangles.
pub(super) fn mesh<D: Dimension>(
    vertices: &[D::Vector],
    triangles: &[[u32; 3]],
) -> Result<PartList<D>, Error> {
    check_count("triangles", triangles.len(), 1)?;
    let corners = triangles.as_flattened();
    if let Some(place) = corners.iter().position(|&corner| corner as usize >= vertices.len()) {
        let (last, triangle, corner) = (vertices.len() - 1, place / 3, corners[place]);
        let reason = format!("must use vertices 0 to {last}, but triangle {triangle} uses {corner}");
        return Err(Error::invalid("triangles", reason));
    }
    let corners = triangles.iter().map(|corners| corners.each(|corner| vertices[corner as usize]));
    let is_proper = corners.clone().all(Part::<D>::has_normal);
    Ok(PartList {
        parts: if is_proper { Vec::new() } else { corners.map(Part::triangle).collect() },
        sources: Vec::new(),
    })
}

pub(super) fn heightfield<D: Dimension>(rows: &[Vec<f64>], spacing: f64) -> Result<PartList<D>, Error> {
    let columns = check_grid::<D>(rows)?;
    error::finite("spacing", error::positive("spacing", spacing)? * (columns.max(rows.len()) - 1) as f64)?;
    let point = |row: usize, column: usize| {
        D::Vector::from_3d(DVec3::new(column as f64 * spacing, rows[row][column], row as f64 * spacing))
    };
    if D::AXES == 2 {
        return Ok(contour(&(0..columns).map(|column| point(0, column)).collect::<Vec<_>>(), false));
    }
    let cells = (1..rows.len()).flat_map(|row| (1..columns).map(move |column| (row, column)));
    let triangles = cells.flat_map(|(row, column)| {
        let (least, greatest) = (point(row - 1, column - 1), point(row, column));
        [[least, point(row, column - 1), greatest], [least, greatest, point(row - 1, column)]]
    });
    Ok(triangles.map(Part::triangle).zip(0..).collect())
}

/// Returns the number of columns.
fn check_grid<D: Dimension>(rows: &[Vec<f64>]) -> Result<usize, Error> {
    let refuse = |reason: String| Err(Error::invalid("heights", reason));
    match (D::AXES, rows.len()) {
        (2, 1) | (3, 2..) => {}
        (2, count) => return refuse(format!("must be one row in 2D, but has {count}")),
        (_, count) => return refuse(format!("must have at least 2 rows in 3D, but has {count}")),
    }
    let columns = rows[0].len();
    if let Some(row) = rows.iter().position(|row| row.len() != columns) {
        let length = rows[row].len();
        return refuse(format!(
            "must have rows of one length, but row 0 has {columns} and row {row} has {length}"
        ));
    }
    check_count("heights", columns, 2)?;
    check_count("heights", columns * rows.len(), 2)?;
    rows.iter().flatten().try_for_each(|&height| error::finite("heights", height).map(drop))?;
    Ok(columns)
}
