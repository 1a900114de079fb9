//! Every body as its outline.

use macroquad::prelude::*;
use prall::World2;

pub fn world(world: &World2) {
    let scale = screen_height() / 1.05;
    for (_, body) in world.bodies() {
        for ends in body.shape().outline(0.0) {
            let [from, to] = ends.map(|end| {
                let point = body.pose().transform_point(end);
                vec2(0.5 * screen_width(), screen_height()) + vec2(point.x as f32, -point.y as f32) * scale
            });
            draw_line(from.x, from.y, to.x, to.y, 2.0, if body.is_sensor() { RED } else { WHITE });
        }
    }
}
