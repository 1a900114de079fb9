//! A ball rolls down the table.

mod draw;
mod table;

#[macroquad::main("Pinball")]
async fn main() -> Result<(), prall::Error> {
    let (mut world, _) = table::build()?;
    loop {
        world.step(table::DT)?;
        draw::world(&world);
        macroquad::window::next_frame().await;
    }
}
