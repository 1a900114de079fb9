//! Panels as SVG.

use std::fmt;
use std::io::{self, Write};

use prall::glam::DVec2;

use super::panel::{Mark, Panel};
use super::theme::{Colour, PAPER};
use crate::text::Plain;

pub fn write(output: &mut impl Write, panel: &Panel) -> io::Result<()> {
    let DVec2 { x: width, y: height } = panel.size;
    writeln!(
        output,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
         font-family=\"Hack, DejaVu Sans Mono, Menlo, Consolas, monospace\">"
    )?;
    writeln!(output, r#"<rect width="{width}" height="{height}"{}/>"#, Paint("fill", PAPER))?;
    write_marks(output, &panel.marks)?;
    writeln!(output, "</svg>")
}

fn write_marks(output: &mut impl Write, marks: &[Mark]) -> io::Result<()> {
    for mark in marks {
        match *mark {
            Mark::Lines { ref lines, width, colour } => {
                writeln!(
                    output,
                    r#"<path{} stroke-width="{width}" d="{}"/>"#,
                    Paint("stroke", colour),
                    Outline(lines, "")
                )?;
            }
            Mark::Area { ref rings, colour } => {
                writeln!(output, r#"<path{} d="{}"/>"#, Paint("fill", colour), Outline(rings, "Z"))?;
            }
            Mark::Disc { centre, radius, fill, rim } => {
                write!(output, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.2}""#, centre.x, centre.y)?;
                if let Some(fill) = fill {
                    write!(output, "{}", Paint("fill", fill))?;
                }
                if let Some((width, colour)) = rim {
                    write!(output, r#"{} stroke-width="{width}""#, Paint("stroke", colour))?;
                }
                writeln!(output, "/>")?;
            }
            Mark::Text { at: DVec2 { x, y }, anchor, size, colour, ref text } => {
                let (anchor, fill) =
                    (["start", "middle", "end"][(2.0 * anchor).round() as usize], Paint("fill", colour));
                let text =
                    Plain(text).to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                writeln!(
                    output,
                    r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" text-anchor="{anchor}"{fill}>{text}</text>"#
                )?;
            }
            Mark::Window { min, max, shift, ref marks } => {
                let ([x, y], [width, height], [left, top]) =
                    (min.into(), (max - min).into(), (min - shift).into());
                writeln!(
                    output,
                    r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}">"#
                )?;
                write_marks(output, marks)?;
                writeln!(output, "</svg>")?;
            }
        }
    }
    Ok(())
}

struct Paint(&'static str, Colour);

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(attribute, Colour([red, green, blue, alpha])) = self;
        write!(f, r##" {attribute}="#{red:02x}{green:02x}{blue:02x}""##)?;
        if *alpha < u8::MAX {
            write!(f, r#" {attribute}-opacity="{:.2}""#, f64::from(*alpha) / 255.0)?;
        }
        Ok(())
    }
}

/// Path data, with the command that ends each chain of points.
struct Outline<'a>(&'a [Vec<DVec2>], &'static str);

impl fmt::Display for Outline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chain in self.0.iter().filter(|chain| !chain.is_empty()) {
            for (index, point) in chain.iter().enumerate() {
                write!(f, "{}{:.1},{:.1}", if index == 0 { 'M' } else { ' ' }, point.x, point.y)?;
            }
            f.write_str(self.1)?;
        }
        Ok(())
    }
}
