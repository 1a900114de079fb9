//! Panels as pixels.

use prall::glam::DVec2;
use tiny_skia::{
    Color, FillRule, IntRect, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use super::font;
use super::panel::{Mark, Panel};
use super::theme::{Colour, PAPER};
use crate::text::Plain;

/// Lines are stroked this many at a time, because the time for one path grows faster than its length.
const BATCH: usize = 200;

pub fn render(panel: &Panel) -> Pixmap {
    let mut pixmap = Pixmap::new(panel.size.x as u32, panel.size.y as u32).expect("a panel is never empty");
    pixmap.fill(colour_of(PAPER));
    draw(&mut pixmap, &panel.marks, DVec2::ZERO);
    pixmap
}

/// Draws the marks, moved by `offset`.
pub fn draw(pixmap: &mut Pixmap, marks: &[Mark], offset: DVec2) {
    for mark in marks {
        match *mark {
            Mark::Lines { ref lines, width, colour } => {
                lines.chunks(BATCH).for_each(|lines| stroke(pixmap, chains(lines, offset), width, colour));
            }
            Mark::Area { ref rings, colour } => fill(pixmap, chains(rings, offset), colour),
            Mark::Disc { centre, radius, fill: inside, rim } => {
                let centre = (centre + offset).as_vec2();
                let circle = || PathBuilder::from_circle(centre.x, centre.y, radius as f32);
                inside.into_iter().for_each(|colour| fill(pixmap, circle(), colour));
                rim.into_iter().for_each(|(width, colour)| stroke(pixmap, circle(), width, colour));
            }
            Mark::Text { at, anchor, size, colour, ref text } => {
                let text = Plain(text).to_string();
                let start = at + offset - DVec2::X * anchor * font::width(&text, size);
                fill(pixmap, font::outline(&text, start, size), colour);
            }
            Mark::Window { min, max, shift, ref marks } => {
                draw_window(pixmap, min + offset, max + offset, marks, offset + shift)
            }
        }
    }
}

fn draw_window(pixmap: &mut Pixmap, min: DVec2, max: DVec2, marks: &[Mark], offset: DVec2) {
    let rectangle = IntRect::from_ltrb(min.x as i32, min.y as i32, max.x as i32, max.y as i32);
    let Some(mut window) = rectangle.and_then(|rectangle| pixmap.clone_rect(rectangle)) else { return };
    draw(&mut window, marks, offset - min);
    let (stride, width) = (pixmap.width() as usize, window.width() as usize);
    let rows = pixmap.pixels_mut().chunks_mut(stride).skip(min.y as usize);
    for (row, source) in rows.zip(window.pixels().chunks(width)) {
        row[min.x as usize..][..width].copy_from_slice(source);
    }
}

fn chains(chains: &[Vec<DVec2>], offset: DVec2) -> Option<Path> {
    let mut path = PathBuilder::new();
    for chain in chains {
        for (index, &point) in chain.iter().enumerate() {
            let [x, y] = (point + offset).as_vec2().into();
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
    }
    path.finish()
}

fn fill(pixmap: &mut Pixmap, path: Option<Path>, colour: Colour) {
    let Some(path) = path else { return };
    pixmap.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
}

fn stroke(pixmap: &mut Pixmap, path: Option<Path>, width: f64, colour: Colour) {
    let Some(path) = path else { return };
    let stroke = Stroke {
        width: width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    };
    pixmap.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour_of(colour));
    paint
}

fn colour_of(Colour([red, green, blue, alpha]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}
