use prall::{D2, D3, Motion, Vector, query};
use prall_scene::{SceneDimension, Simulation};

use super::{build, parse};

fn swarm(dimensions: usize, count: usize, side: f64, shape: &str) -> String {
    let (min, max) = (vec![0.0; dimensions], vec![side; dimensions]);
    format!(
        "[[swarm]]\ncount = {count}\nmin = {min:?}\nmax = {max:?}\nspeed = 3\nseed = 7\nshape = {{ {shape} }}\n"
    )
}

const BALL: &str = "type = 'ball', radius = 0.5";

#[track_caller]
fn assert_placed<D: SceneDimension>(text: &str, count: usize, side: f64) {
    let simulation: Simulation<D> = build(text);
    let bodies: Vec<_> = simulation.world.bodies().map(|(_, body)| body).collect();
    let members = || bodies.iter().enumerate().filter(|(_, body)| body.motion() == Motion::Dynamic);
    assert_eq!(members().count(), count);
    for (index, body) in members() {
        let bounds = body.shape().bounds(&body.pose());
        assert!(bounds.min.min_element() > -1e-12 && bounds.max.max_element() < side + 1e-12, "{bounds:?}");
        assert!((body.velocity().length() - 3.0).abs() < 1e-14);
        for other in
            bodies[..index].iter().filter(|other| other.shape().bounds(&other.pose()).overlaps(&bounds))
        {
            let gap =
                query::distance(body.shape(), &body.pose(), other.shape(), &other.pose()).unwrap().distance;
            assert!(gap > -1e-11, "{gap}");
        }
    }
}

#[test]
fn balls_fit_at_any_packing_up_to_nearly_the_densest() {
    for count in [1, 40, 65, 100, 105] {
        assert_placed::<D2>(&swarm(2, count, 10.0, BALL), count, 10.0);
    }
    for count in [50, 130, 216, 250] {
        assert_placed::<D3>(&swarm(3, count, 6.0, BALL), count, 6.0);
    }
    assert_placed::<D2>(&swarm(2, 9, 0.3, "type = 'box', half_extents = [0.05, 0.05]"), 9, 0.3);
}

#[test]
fn any_shape_avoids_bodies_and_other_swarms() {
    let scenery = "body = [
        { shape = { type = 'plane', normal = [1, 1] }, position = [4, 0] },
        { shape = { type = 'contour', points = [[0, 7], [20, 13]] } },
        { shape = { type = 'ball', radius = 3 }, position = [14, 5], motion = 'fixed' },
        { shape = { type = 'ball', radius = 99 }, motion = 'fixed', sensor = true, layers = [] },
    ]\n";
    let ell = "type = 'polygon', points = [[5, 5], [7, 5], [7, 5.5], [5.5, 5.5], [5.5, 7], [5, 7]]";
    let rod = swarm(2, 30, 20.0, "type = 'capsule', radius = 0.1, half_length = 1") + "rotation = 0.7\n";
    let swarms = [swarm(2, 25, 20.0, ell), rod, swarm(2, 50, 20.0, BALL)].concat();
    assert_eq!(build::<D2>(&format!("{scenery}{swarms}")).ids().len(), 109);
    let solid: Vec<_> = scenery.lines().filter(|line| !line.contains("sensor")).collect();
    assert_placed::<D2>(&format!("{}\n{swarms}", solid.join("\n")), 105, 20.0);
    assert_placed::<D3>(&swarm(3, 60, 8.0, "type = 'cylinder', radius = 0.3, half_length = 1"), 60, 8.0);
}

#[test]
fn a_flat_box_fixes_one_coordinate() {
    let simulation = build::<D3>(&format!(
        "swarm = [{{ count = 70, min = [0, 2, 0], max = [9, 2, 9], shape = {{ {BALL} }} }}]"
    ));
    assert_eq!(simulation.world.bodies().filter(|(_, body)| body.position().y == 2.0).count(), 70);
}

#[test]
fn a_seed_gives_the_same_bits_everywhere() {
    let simulation = build::<D2>(&swarm(2, 30, 10.0, BALL));
    let last = &simulation.world[simulation.ids()[29]];
    assert_eq!(
        [last.position().to_array(), last.velocity().to_array()],
        [[1.2585854762297841, 5.64603759275681], [-2.5976452839537325, 1.5007461406756755]]
    );
    let other = build::<D2>(&swarm(2, 30, 10.0, BALL).replace("seed = 7", "seed = 8"));
    assert_ne!(other.world[other.ids()[29]].position(), last.position());
}

#[test]
fn a_swarm_that_does_not_fit_says_so() {
    let covered = "body = [{ shape = { type = 'plane', normal = [0, 1] }, position = [0, 99] }]\n";
    for (text, expected) in [
        (swarm(2, 1000, 3.0, BALL), "swarm[0]: `count` is 1000, but room was found for at most 9"),
        (swarm(2, 4_000_000, 1500.0, BALL), "`count` is 4000000"),
        (covered.to_owned() + &swarm(2, 5, 9.0, BALL), "at most 0"),
        (swarm(2, 1, 0.5, BALL), "too little for a body of size 1"),
        (swarm(2, 1, -5.0, BALL), "`max`"),
    ] {
        let message =
            parse(&format!("dimensions = 2\n{text}")).build::<D2>().map(drop).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
