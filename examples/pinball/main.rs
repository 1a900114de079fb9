//! Pinball. The arrow keys flip, and Backspace turns time back.

mod draw;
mod flippers;
mod rules;
mod table;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use flippers::Flipper;
use macroquad::prelude::*;

#[macroquad::main("Pinball")]
async fn main() -> Result<(), prall::Error> {
    let (mut world, ball) = table::build()?;
    let flippers = [Flipper::add(&mut world, 1.0)?, Flipper::add(&mut world, -1.0)?];
    rules::add_targets(&mut world)?;
    let (mut score, mut owed, mut past) = (0, 0.0, VecDeque::new());

    while !is_key_pressed(KeyCode::Escape) {
        // After a long pause the game goes on, and does not rush to catch up.
        owed = f64::min(owed + f64::from(get_frame_time()), 0.1);
        while owed >= table::DT {
            owed -= table::DT;
            if is_key_down(KeyCode::Backspace) {
                (world, score) = past.pop_front().unwrap_or((world, score));
                continue;
            }
            past.push_front((world.clone(), score));
            past.truncate(300);
            for (flipper, key) in flippers.iter().zip([KeyCode::Left, KeyCode::Right]) {
                flipper.press(&mut world, is_key_down(key))?;
            }
            score = rules::step(&mut world, ball, score)?;
        }
        draw::world(&world);
        draw_text(format!("{score}"), 20.0, 50.0, 48.0, YELLOW);
        next_frame().await;
    }
    Ok(())
}
