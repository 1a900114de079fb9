//! The game without a window.

use crate::flippers::Flipper;
use crate::{rules, table};

#[test]
fn a_player_scores_and_the_ball_stays_on_the_table() -> Result<(), prall::Error> {
    let (mut world, ball) = table::build()?;
    let flippers = [Flipper::add(&mut world, 1.0)?, Flipper::add(&mut world, -1.0)?];
    rules::add_targets(&mut world)?;
    let (mut score, mut best) = (0, 0);
    for _ in 0..3600 {
        let place = world[ball].position();
        assert!(place.x.abs() < 0.25 && (0.0..1.0).contains(&place.y), "{place}");
        for flipper in &flippers {
            flipper.press(&mut world, place.y < 0.16 && place.x.abs() < 0.06)?;
        }
        score = rules::step(&mut world, ball, score)?;
        best = best.max(score);
    }
    assert!(best >= 50, "{best}");
    Ok(())
}
