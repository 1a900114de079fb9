//! What buttons and keys do.

use egui::{Button, Key, Modifiers, Ui, Vec2, vec2};
use prall::Method;
use prall_scene::SceneDimension;

use super::{log_slider, settings};
use crate::arrangement::is_compact;
use crate::session::Session;

/// For the help.
pub const SHORTCUTS: &[[&str; 2]] = &[
    ["Space", "Run or pause"],
    ["Right, Left", "One step on, or back"],
    ["I", "Next impact"],
    ["R", "Reset"],
    ["1 2 3 4", "predict, correct, uncorrected, spring"],
    ["C", "Correction on or off"],
    ["O", "Contour open or closed"],
    ["F", "Fit the scene in the view"],
    ["+ -, wheel", "Zoom"],
    ["W A S D", "Pan"],
    ["Drag", "Move a body, an arrow's tip, a corner or a viewer; elsewhere pan, or orbit in 3D"],
    ["Shift-drag, right drag", "Pan"],
    ["Click", "Follow a body's impacts; open or close a portal"],
    ["Ctrl-O, Ctrl-S", "Open, save"],
    ["H", "This help"],
];

/// Points for each press of a key.
const PAN: f32 = 40.0;
const ZOOM: f64 = 1.25;

#[derive(Clone, Copy)]
enum Command {
    RunOrPause,
    Step,
    NextImpact,
    Back,
    Reset,
    Fit,
    Zoom(f64),
    Pan(Vec2),
    Use(Method),
    ToggleCorrection,
    ToggleClosed,
}

const KEYS: &[(Key, Command)] = &[
    (Key::Space, Command::RunOrPause),
    (Key::ArrowRight, Command::Step),
    (Key::ArrowLeft, Command::Back),
    (Key::I, Command::NextImpact),
    (Key::R, Command::Reset),
    (Key::F, Command::Fit),
    (Key::Plus, Command::Zoom(ZOOM)),
    (Key::Equals, Command::Zoom(ZOOM)),
    (Key::Minus, Command::Zoom(1.0 / ZOOM)),
    (Key::W, Command::Pan(vec2(0.0, PAN))),
    (Key::A, Command::Pan(vec2(PAN, 0.0))),
    (Key::S, Command::Pan(vec2(0.0, -PAN))),
    (Key::D, Command::Pan(vec2(-PAN, 0.0))),
    (Key::Num1, Command::Use(Method::Predict)),
    (Key::Num2, Command::Use(Method::Correct)),
    (Key::Num3, Command::Use(Method::Uncorrected)),
    (Key::Num4, Command::Use(Method::Spring)),
    (Key::C, Command::ToggleCorrection),
    (Key::O, Command::ToggleClosed),
];

pub fn take_keys<D: SceneDimension>(ui: &Ui, session: &mut Session<D>) {
    for &(key, command) in KEYS {
        for _ in 0..ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) {
            perform(session, command);
        }
    }
}

pub fn transport<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let is_compact = is_compact(ui);
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        let run = if session.transport.is_paused() { "Run" } else { "Pause" };
        for (label, hint, command) in [
            (run, "Space", Command::RunOrPause),
            ("Step", "One step (Right)", Command::Step),
            ("Next impact", "On to the next impact (I)", Command::NextImpact),
            ("Back", "Take back the last step or drag, and keep the settings (Left)", Command::Back),
            ("Reset", "Back to the start (R)", Command::Reset),
            ("Fit view", "Show the whole scene (F)", Command::Fit),
        ] {
            let is_enabled = !matches!(command, Command::Back) || session.experiment.can_go_back();
            let button = Button::new(label).min_size(vec2(if is_compact { 46.0 } else { 62.0 }, 24.0));
            if ui.add_enabled(is_enabled, button).on_hover_text(hint).clicked() {
                perform(session, command);
            }
        }
        if !is_compact {
            ui.separator();
            playback_speed(ui, session);
        }
    });
    ui.add_space(2.0);
}

pub fn playback_speed<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let speed = log_slider(ui, "Playback speed", session.transport.speed, 0.01..=10.0);
    session.transport.speed =
        speed.filter(|speed| speed.is_normal() && *speed > 0.0).unwrap_or(session.transport.speed);
}

fn perform<D: SceneDimension>(session: &mut Session<D>, command: Command) {
    let Session { experiment, transport, field, .. } = session;
    match command {
        Command::RunOrPause => transport.toggle(),
        Command::Step => {
            let outcome = transport.step(experiment);
            session.report(outcome);
        }
        Command::NextImpact => transport.next_impact(experiment),
        Command::Back => {
            transport.pause();
            let outcome = experiment.go_back();
            session.report(outcome);
        }
        Command::Reset => session.edit_start(|_| ()),
        Command::Fit => field.fit(experiment),
        Command::Zoom(factor) => field.camera.zoom(field.rect, factor, field.rect.center()),
        Command::Pan(by) => field.camera.pan(field.rect, by),
        Command::Use(method) => session.edit(|scene| scene.method = method),
        Command::ToggleCorrection => session.edit(settings::toggle_correction),
        Command::ToggleClosed => session.edit(settings::toggle_closed),
    }
}
