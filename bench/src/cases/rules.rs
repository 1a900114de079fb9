//! What each exclusion rule saves in a busy world, and what rooms cost.

use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

use prall::glam::DVec3;
use prall::{Exclusion, Method, Pose, Sectors, Shape, Viewer};

use super::gas::{PACKING, UNIT_BALL, add_balls, gas, half_width};
use super::{Case, Group, Size};
use crate::engines::{Prall, Space};
use crate::race::Entrant;
use crate::report::grouped;
use crate::scene::{Form, Item, Material, Scene};
use crate::simulation::Simulation;

type Run<D> = Simulation<Prall<D>>;

const VALID: &str = "the rule is valid";
/// A ball moves a sixth of its diameter in a step, which `correct` can still follow.
const SPEED: f64 = 10.0;
/// Rooms along x, and along y.
const ROOMS: usize = 6;
const WALL: f64 = 0.2;

pub fn cases<D: Space>(size: Size) -> Vec<Case> {
    let count = size.of(50_000);
    let case = |name, place: &str, method: Method| {
        Case::new(Group::Rules, name, format!("{} balls{place}, {method}", grouped(count)), D::AXES)
            .plan(1, 11, 8)
    };
    [("rules-predict", "rooms-predict", Method::Predict), ("rules-correct", "rooms-correct", Method::Correct)]
        .into_iter()
        .flat_map(|(rules, rooms, method)| {
            [
                case(rules, "", method).between(move || in_the_open::<D>(count, method)),
                case(rooms, " in a house", method).between(move || in_a_house::<D>(count, method)),
            ]
        })
        .collect()
}

fn entrant<D: Space>(
    scene: &Rc<Scene>,
    method: Method,
    rule: &str,
    set_up: impl Fn(&mut Run<D>) + 'static,
) -> Entrant {
    let set_up = move |run: &mut Run<D>| {
        run.engine.world.set_method(method);
        set_up(run);
    };
    Run::entrant(scene, set_up).variant(rule)
}

/// Turns the rules on, with a viewer that looks along x and sways a little in every step.
fn watch<D: Space>(run: &mut Run<D>, eye: DVec3, field_of_view: f64, rules: Exclusion) {
    let viewer = move |time: f64| {
        let sway = DVec3::Y * time.sin();
        Viewer::new(D::vector(eye + sway), D::vector(DVec3::X + 0.05 * sway), field_of_view)
    };
    let id = run.engine.world.add_viewer(viewer(0.0)).expect(VALID);
    run.engine.world.set_exclusion(rules).expect(VALID);
    run.engine.chore = Some(Box::new(move |world| world.set_viewer(id, viewer(world.time())).expect(VALID)));
}

/// The value of `measure` that a quarter of the balls are below.
fn lower_quartile(scene: &Scene, measure: impl Fn(DVec3) -> f64) -> f64 {
    let mut values: Vec<_> = scene.items[1..].iter().map(|item| measure(item.state.position)).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 4]
}

fn in_the_open<D: Space>(count: usize, method: Method) -> Vec<Entrant> {
    let scene = &Rc::new(gas(D::AXES, count, SPEED));
    let [min, max] = scene.enclosure.expect("the gas has a box").map(D::vector);
    // A ball counts as soon as its surface does.
    let field =
        2.0 * lower_quartile(scene, |at| at.angle_between(DVec3::X) - (0.5 / at.length()).min(1.0).asin());
    let distance = lower_quartile(scene, |at| at.length() - 0.5);
    let sectors = ((count as f64).powf(1.0 / D::AXES as f64) / 2.0) as u32;
    let exclude = move |rules| move |run: &mut Run<D>| watch(run, DVec3::ZERO, field, rules);
    vec![
        entrant::<D>(scene, method, "no rule", |_| {}),
        entrant(scene, method, "outside the view", exclude(Exclusion::new().outside_view(true))).at_most(0.5),
        entrant(scene, method, "beyond a distance", exclude(Exclusion::new().beyond(distance))).at_most(0.5),
        entrant::<D>(scene, method, "a quarter of slow pairs", |run| {
            run.engine.world.set_exclusion(Exclusion::new().share(0.25).slower_than(SPEED)).expect(VALID);
        }),
        entrant::<D>(scene, method, "a quarter are homing", |run| {
            for balls in run.handles[1..].chunks_exact(4) {
                run.engine.world.set_target(balls[0], Some(balls[1])).expect(VALID);
            }
        }),
        entrant::<D>(scene, method, "a quarter are aimed", move |run| {
            // The box stands in for a shooter at its centre.
            let (world, shooter) = (&mut run.engine.world, run.handles[0]);
            world
                .add_viewer(Viewer::new(D::vector(DVec3::ZERO), D::vector(DVec3::X), field).on(shooter))
                .expect(VALID);
            for &ball in run.handles[1..].iter().step_by(4) {
                world.set_aimed_by(ball, Some(shooter)).expect(VALID);
            }
        })
        .at_most(2.0),
        entrant::<D>(scene, method, "stated sectors", move |run| {
            run.engine
                .world
                .set_sectors(Some(Sectors::new(min, max, &[sectors; 3][..D::AXES]).expect(VALID)));
        })
        .at_most(1.2),
    ]
}

/// The box of the gas, cut along x and y into rooms, with a doorway in every inner wall.
#[derive(Clone, Copy)]
struct House {
    half: DVec3,
    room_width: f64,
}

impl House {
    fn centre(self, room: usize) -> DVec3 {
        let along = |index: usize| self.room_width * (index as f64 + 0.5) - self.half.x;
        DVec3::new(along(room % ROOMS), along(room / ROOMS), 0.0)
    }

    /// Each pair of neighbouring rooms, the middle of their wall, and the way from there to a doorpost.
    fn doorways(self) -> impl Iterator<Item = ([usize; 2], DVec3, DVec3)> {
        let along_x =
            (0..ROOMS * ROOMS).filter(|room| room % ROOMS > 0).map(|room| ([room - 1, room], DVec3::Y));
        let along_y = (ROOMS..ROOMS * ROOMS).map(|room| ([room - ROOMS, room], DVec3::X));
        along_x.chain(along_y).map(move |([a, b], wall)| {
            ([a, b], self.centre(a).midpoint(self.centre(b)), wall * (self.room_width / 8.0))
        })
    }

    fn scene(self, dimension: usize, count: usize) -> Scene {
        let mut scene = Scene::new(dimension);
        scene.enclose(-self.half, self.half, Material::ELASTIC);
        for (_, middle, to_post) in self.doorways() {
            let half_extents = (1.5 * to_post).max(DVec3::splat(0.5 * WALL)).with_z(self.half.z);
            let wall = scene.add_form(Form::Cuboid { half_extents });
            scene.items.extend(
                [-2.5, 2.5].map(|side| Item::fixed(wall, middle + side * to_post, Material::ELASTIC)),
            );
        }
        let is_clear = |at: f64| {
            ((at + self.half.x) % self.room_width - 0.5 * self.room_width).abs()
                < 0.5 * (self.room_width - WALL) - 0.51
        };
        add_balls(&mut scene, count, [-self.half, self.half], SPEED, |at| is_clear(at.x) && is_clear(at.y));
        scene
    }

    fn add_rooms<D: Space>(self, run: &mut Run<D>) {
        let world = &mut run.engine.world;
        let volume = Shape::cuboid(D::vector(DVec3::splat(0.5 * self.room_width).with_z(self.half.z)));
        let mut add =
            |room| world.add_room(volume.clone(), Pose::at(D::vector(self.centre(room)))).expect(VALID);
        let ids: Vec<_> = (0..ROOMS * ROOMS).map(&mut add).collect();
        let up = DVec3::Z * self.half.z;
        for (rooms, middle, to_post) in self.doorways() {
            let corners = [-to_post - up, to_post - up, to_post + up, -to_post + up];
            let outline = corners[..2 * (D::AXES - 1)].iter().map(|&corner| D::vector(middle + corner));
            world.add_portal(rooms.map(|room| ids[room]), outline).expect(VALID);
        }
    }
}

fn in_a_house<D: Space>(count: usize, method: Method) -> Vec<Entrant> {
    let half = half_width(D::AXES, count as f64 * UNIT_BALL.volume(D::AXES), PACKING);
    let house = House { half, room_width: 2.0 * half.x / ROOMS as f64 };
    let scene = &Rc::new(house.scene(D::AXES, count));
    vec![
        entrant::<D>(scene, method, "walls only", |_| {}),
        entrant::<D>(scene, method, "rooms and portals", move |run| house.add_rooms(run)),
        entrant::<D>(scene, method, "unseen rooms", move |run| {
            house.add_rooms(run);
            watch(run, house.centre(ROOMS * ROOMS / 2), FRAC_PI_2, Exclusion::new().unseen_rooms(true));
        }),
    ]
}
