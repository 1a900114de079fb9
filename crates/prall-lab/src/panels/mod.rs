//! The controls and figures around the field.

mod commands;
mod diagram;
mod inspector;
mod level;
mod plot;
mod rules;
mod settings;
mod status;

use std::ops::RangeInclusive;

use egui::{Slider, SliderClamping, Ui};

pub use commands::{SHORTCUTS, take_keys, transport};
pub use inspector::inspector;
pub use plot::plots;
pub use settings::settings;
pub use status::{caption, status};

use crate::theme;

/// Gives the new value, if the user has changed it. A typed value may lie outside the slider's range; the
/// scene decides whether it is valid.
fn slider(ui: &mut Ui, label: &str, value: f64, range: RangeInclusive<f64>) -> Option<f64> {
    any_slider(ui, label, value, range, false, theme::number)
}

/// For a value that may differ from body to body. Then it shows no number.
fn mixed_slider(ui: &mut Ui, label: &str, value: Option<f64>, range: RangeInclusive<f64>) -> Option<f64> {
    // Near the middle, and no number that a user would set.
    let stand_in = range.start().midpoint(*range.end()).next_up();
    let text = |shown: f64| if shown == stand_in { "mixed".to_owned() } else { theme::number(shown) };
    any_slider(ui, label, value.unwrap_or(stand_in), range, false, text)
}

fn log_slider(ui: &mut Ui, label: &str, value: f64, range: RangeInclusive<f64>) -> Option<f64> {
    any_slider(ui, label, value, range, true, theme::number)
}

fn any_slider(
    ui: &mut Ui,
    label: &str,
    old: f64,
    range: RangeInclusive<f64>,
    logarithmic: bool,
    text: impl Fn(f64) -> String,
) -> Option<f64> {
    let mut new = old;
    ui.spacing_mut().interact_size.x = 58.0;
    let slider =
        Slider::new(&mut new, range).text(label).logarithmic(logarithmic).clamping(SliderClamping::Never);
    ui.add(slider.custom_formatter(|value, _| text(value)).update_while_editing(false));
    (new != old).then_some(new)
}

/// Gives the new state, if the user has changed it.
fn switch(ui: &mut Ui, label: &str, mut on: bool, hint: &str) -> Option<bool> {
    ui.checkbox(&mut on, label).on_hover_text(hint).changed().then_some(on)
}
