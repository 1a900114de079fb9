//! Colours, text styles and the way numbers are written.

use egui::{Color32, Context, FontId, TextStyle, Theme, Visuals, vec2};
use prall::glam::DVec3;

pub const PAPER: Color32 = Color32::from_rgb(253, 253, 251);
pub const INK: Color32 = Color32::from_rgb(28, 32, 38);
pub const FAINT: Color32 = Color32::from_rgb(104, 112, 122);
pub const RULE: Color32 = Color32::from_rgb(212, 217, 223);
pub const WARNING: Color32 = Color32::from_rgb(160, 84, 0);
pub const ERROR: Color32 = Color32::from_rgb(186, 26, 26);

pub const WALL: Color32 = Color32::from_rgb(58, 68, 82);
pub const SCENERY: Color32 = Color32::from_rgb(203, 209, 217);
pub const KINEMATIC: Color32 = Color32::from_rgb(150, 128, 200);
pub const ASLEEP: Color32 = Color32::from_rgb(150, 166, 184);
pub const EXCLUDED: Color32 = Color32::from_rgb(176, 176, 176);
pub const SENSOR: Color32 = Color32::from_rgb(206, 160, 20);
/// For moving bodies, by their place in the scene. Green and red are left to the three balls.
pub const BODIES: [Color32; 4] = [
    Color32::from_rgb(66, 133, 214),
    Color32::from_rgb(238, 146, 44),
    Color32::from_rgb(44, 166, 178),
    Color32::from_rgb(206, 104, 166),
];

pub const BEFORE: Color32 = Color32::BLACK;
pub const COLLISION: Color32 = Color32::from_rgb(52, 176, 84);
pub const FOLLOWING: Color32 = Color32::from_rgb(222, 30, 30);
pub const NORMAL: Color32 = Color32::from_rgb(24, 82, 222);
pub const INCIDENCE: Color32 = Color32::from_rgb(140, 82, 30);
pub const REFLECTION: Color32 = Color32::from_rgb(16, 130, 56);

pub const SPHERE: Color32 = Color32::from_rgb(0, 146, 160);
pub const ALIGNED: Color32 = Color32::from_rgb(222, 112, 0);
pub const ORIENTED: Color32 = Color32::from_rgb(140, 60, 200);
pub const CONTACT: Color32 = Color32::from_rgb(214, 20, 120);
pub const SECTOR: Color32 = Color32::from_rgb(96, 128, 168);
pub const ROOM: Color32 = Color32::from_rgb(112, 100, 72);
pub const PORTAL: Color32 = Color32::from_rgb(0, 140, 110);
pub const VIEWER: Color32 = Color32::from_rgb(184, 132, 0);

/// Always light, since one of the three balls is black.
pub fn install(context: &Context) {
    context.set_theme(Theme::Light);
    context.style_mut_of(Theme::Light, |style| {
        style.visuals = Visuals::light();
        style.visuals.panel_fill = Color32::from_rgb(243, 245, 247);
        style.visuals.widgets.noninteractive.fg_stroke.color = INK;
        style.visuals.widgets.inactive.fg_stroke.color = INK;
        style.visuals.widgets.inactive.bg_fill = Color32::from_rgb(216, 221, 228);
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(225, 229, 235);
        style.spacing.item_spacing = vec2(7.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.slider_width = 88.0;
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
    });
}

/// For text in pictures.
pub fn label_font() -> FontId {
    FontId::proportional(13.0)
}

/// Four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    if !(1e-4..1e7).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = (3.0 - value.abs().log10().floor()).max(0.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// The first `axes` components. One that is mere round-off beside the others shows as zero.
pub fn vector(vector: DVec3, axes: usize) -> String {
    let noise = f64::EPSILON * vector.length();
    vector.to_array()[..axes]
        .iter()
        .map(|&value| number(if value.abs() < noise { 0.0 } else { value }))
        .collect::<Vec<_>>()
        .join(", ")
}

/// With commas between the thousands.
pub fn count(value: u64) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        let written = [0.0, -0.0, 0.075, -12.3456, 1200.0, 3e-9].map(number);
        assert_eq!(written, ["0", "0", "0.075", "-12.35", "1200", "3.00e-9"]);
        assert_eq!([999, 1000, 49_995_000].map(count), ["999", "1,000", "49,995,000"]);
    }
}
