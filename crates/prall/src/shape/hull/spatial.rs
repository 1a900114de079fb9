//! The hull of points in space as triangles, by the Quickhull of Barber, Dobkin and Huhdanpaa.

use glam::DVec3;

pub(super) struct Triangle {
    /// Counter-clockwise as seen from outside.
    pub corners: [usize; 3],
    /// The triangle across the side from each corner to the next.
    pub neighbours: [usize; 3],
    /// Whether a later point has covered it.
    pub is_buried: bool,
    /// Points that lie above it and are not yet part of the hull, with their heights times its doubled area.
    outside: Vec<(usize, f64)>,
}

impl Triangle {
    fn new(corners: [usize; 3], neighbours: [usize; 3]) -> Self {
        Self { corners, neighbours, is_buried: false, outside: Vec::new() }
    }

    pub fn side(&self, side: usize) -> [usize; 2] {
        [self.corners[side], self.corners[(side + 1) % 3]]
    }
}

struct Quickhull<'a> {
    points: &'a [DVec3],
    triangles: Vec<Triangle>,
    /// For each point of the present horizon, the new triangle whose base starts there.
    starting_at: Vec<usize>,
}

/// `seed` names four points that do not lie in one plane. The result includes buried triangles.
pub(super) fn triangulate(points: &[DVec3], seed: [usize; 4]) -> Vec<Triangle> {
    let [a, b, c, d] = seed;
    let (b, c) = if height(points, [a, b, c], d) > 0.0 { (c, b) } else { (b, c) };
    let triangles = vec![
        Triangle::new([a, b, c], [1, 2, 3]),
        Triangle::new([b, a, d], [0, 3, 2]),
        Triangle::new([c, b, d], [0, 1, 3]),
        Triangle::new([a, c, d], [0, 2, 1]),
    ];
    let mut hull = Quickhull { points, triangles, starting_at: vec![0; points.len()] };
    hull.share_out(0..points.len(), 0);
    let mut next = 0;
    while let Some(triangle) = hull.triangles.get(next) {
        if let Some(&(apex, _)) = triangle.outside.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            hull.raise(next, apex);
        }
        next += 1;
    }
    hull.triangles
}

/// Positive if the point is above the triangle. The sign is exact.
fn height(points: &[DVec3], [a, b, c]: [usize; 3], point: usize) -> f64 {
    let coord = |index: usize| robust::Coord3D { x: points[index].x, y: points[index].y, z: points[index].z };
    -robust::orient3d(coord(a), coord(b), coord(c), coord(point))
}

impl Quickhull<'_> {
    /// Gives each point to the first triangle from `first` on that it lies above.
    fn share_out(&mut self, points: impl IntoIterator<Item = usize>, first: usize) {
        for point in points {
            for triangle in &mut self.triangles[first..] {
                let height = height(self.points, triangle.corners, point);
                if height > 0.0 {
                    triangle.outside.push((point, height));
                    break;
                }
            }
        }
    }

    /// Replaces the triangles that `apex` sees, among them `seen`, by a cone over their horizon.
    fn raise(&mut self, seen: usize, apex: usize) {
        let first_new = self.triangles.len();
        let (mut pending, mut orphans) = (vec![seen], Vec::new());
        self.triangles[seen].is_buried = true;
        while let Some(buried) = pending.pop() {
            let outside = std::mem::take(&mut self.triangles[buried].outside);
            orphans.extend(outside.into_iter().map(|(point, _)| point).filter(|&point| point != apex));
            for side in 0..3 {
                let [from, to] = self.triangles[buried].side(side);
                let (across, new) = (self.triangles[buried].neighbours[side], self.triangles.len());
                let neighbour = &mut self.triangles[across];
                if neighbour.is_buried {
                    continue;
                }
                if height(self.points, neighbour.corners, apex) > 0.0 {
                    neighbour.is_buried = true;
                    pending.push(across);
                } else {
                    let back = neighbour.corners.iter().position(|&corner| corner == to);
                    neighbour.neighbours[back.expect("neighbours share a side")] = new;
                    self.starting_at[from] = new;
                    self.triangles.push(Triangle::new([from, to, apex], [across; 3]));
                }
            }
        }
        for new in first_new..self.triangles.len() {
            let next = self.starting_at[self.triangles[new].corners[1]];
            self.triangles[new].neighbours[1] = next;
            self.triangles[next].neighbours[2] = new;
        }
        self.share_out(orphans, first_new);
    }
}
