//! A ball goes through three rooms in a row, until a door is shut behind it.

use prall::{Body, Error, Event, Pose, Shape, Viewer, World2};

const NAMES: [&str; 3] = ["kitchen", "hall", "study"];

fn main() -> Result<(), Error> {
    let mut world = World2::new();
    world.add(Body::fixed(Shape::closed_contour([[-5.0, -5.0], [25.0, -5.0], [25.0, 5.0], [-5.0, 5.0]])))?;
    let mut rooms = Vec::new();
    for x in [0.0, 10.0, 20.0] {
        rooms.push(world.add_room(Shape::cuboid([5.0, 5.0]), Pose::at([x, 0.0]))?);
    }
    let mut doors = Vec::new();
    for (pair, x) in rooms.windows(2).zip([5.0, 15.0]) {
        doors.push(world.add_portal([pair[0], pair[1]], [[x, -1.0], [x, 1.0]])?);
        for side in [-1.0, 1.0] {
            world.add(Body::fixed(Shape::contour([[x, side], [x, 5.0 * side]])))?;
        }
    }
    let viewer = world.add_viewer(Viewer::new([-4.0, 0.0], [1.0, 0.0], 1.0))?;
    let ball = world.add(Body::dynamic(Shape::ball(0.2)).velocity([20.0, 0.0]))?;

    for second in 0..3 {
        world.set_portal_closed(doors[0], second > 0)?;
        let seen: Vec<_> = world.rooms_seen(viewer)?.iter().map(|room| NAMES[room.index()]).collect();
        println!("the viewer sees {}", seen.join(", "));
        for event in world.step(1.0)?.events() {
            if let Event::Portal { time, from, to, .. } = event {
                println!("  {time:.2} s: from the {} to the {}", NAMES[from.index()], NAMES[to.index()]);
            }
        }
    }
    println!("the ball ends in the {}", world.room_of(ball).map_or("open", |room| NAMES[room.index()]));
    Ok(())
}
