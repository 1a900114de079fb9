//! From a level to a shape.

use prall::glam::{DVec2, DVec3};
use prall::{D2, D3, Geometry, Pose};
use prall_scene::import::Fit;

use super::{assert_near, file, svg, tmx};

#[test]
fn convex_parts_cover_random_tiles_exactly() {
    let mut state = 1u32;
    for _ in 0..20 {
        let mut coin = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if state >> 24 < 160 { "1," } else { "0," }
        };
        let cells: String = (0..144).map(|_| coin()).collect();
        let map = tmx(&format!(
            "<layer name='Walls' width='12' height='12'><data encoding='csv'>{cells}</data></layer>"
        ));
        let shape = map.only(&["Walls"]).level().shape::<D2>().unwrap();
        assert_near(shape.volume(), 100.0 * cells.matches('1').count() as f64, 1e-9);
    }
}

#[test]
fn one_outline_or_mesh_needs_no_compound() {
    let outline = svg("<polygon points='0 0 1 0 0 1'/>").level().shape::<D2>().unwrap();
    assert_eq!(
        *outline.geometry(),
        Geometry::Contour { points: vec![DVec2::ZERO, DVec2::X, DVec2::Y], closed: true }
    );
    let level = file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").level();
    assert!(matches!(*level.shape::<D3>().unwrap().geometry(), Geometry::Mesh { .. }));
    assert!(level.shape::<D2>().unwrap_err().to_string().contains("dimensions = 3"));
    assert!(level.fit::<D3>(Fit::Box).unwrap_err().to_string().contains("flat"));
}

#[test]
fn fits_keep_the_files_coordinates() {
    let level = file("a.obj", "v 1 0 0\nv 3 0 0\nv 1 4 0\nv 1 0 4\nv 99 0 0\nf 1 2 3\nf 1 2 4").level();
    assert_near(level.fit::<D3>(Fit::Hull).unwrap().volume(), 32.0 / 6.0, 1e-12);
    let bounds = level.fit::<D3>(Fit::Box).unwrap().bounds(&Pose::IDENTITY);
    assert_eq!((bounds.min, bounds.max), (DVec3::X, DVec3::new(3.0, 4.0, 4.0)));
    let bounds = level.fit::<D3>(Fit::Ball).unwrap().bounds(&Pose::IDENTITY);
    assert_eq!((bounds.centre(), bounds.half_extents()), (DVec3::splat(2.0), DVec3::splat(3.0)));
}
