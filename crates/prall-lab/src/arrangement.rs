//! Where the panels stand around the field, for the room that the window has.

use egui::{CentralPanel, Frame, Panel, ScrollArea, Ui};
use prall_scene::SceneDimension;

use crate::panels;
use crate::session::Session;

/// In points.
const SETTINGS_WIDTH: f32 = 268.0;
const INSPECTOR_WIDTH: f32 = 284.0;
const PLOT_HEIGHT: f32 = 250.0;
/// A narrower window has no room for a field between two panels, and gets one panel with tabs.
const WIDE: f32 = 940.0;

/// What that one panel shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Settings,
    Impact,
    Plot,
}

pub fn is_compact(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < WIDE
}

pub fn show<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    Panel::bottom("status").show(ui, |ui| panels::status(ui, session));
    let room = ui.available_size();
    if !is_compact(ui) {
        Panel::left("settings")
            .resizable(false)
            .exact_size(SETTINGS_WIDTH)
            .show(ui, |ui| content(ui, session, Tab::Settings));
        Panel::right("impact")
            .resizable(false)
            .exact_size(INSPECTOR_WIDTH)
            .show(ui, |ui| content(ui, session, Tab::Impact));
        if session.shows_plot {
            let panel = Panel::bottom("plot").resizable(false).exact_size(PLOT_HEIGHT.min(0.45 * room.y));
            panel.show(ui, |ui| content(ui, session, Tab::Plot));
        }
    } else if room.x > room.y {
        Panel::left("tabs beside")
            .resizable(false)
            .exact_size(INSPECTOR_WIDTH)
            .show(ui, |ui| tabs(ui, session));
    } else {
        Panel::bottom("tabs below")
            .resizable(false)
            .exact_size(0.45 * room.y)
            .show(ui, |ui| tabs(ui, session));
    }
    CentralPanel::default().frame(Frame::NONE).show(ui, |ui| session.show_panes(ui));
}

fn tabs<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        for (tab, title) in [(Tab::Settings, "Settings"), (Tab::Impact, "Impact"), (Tab::Plot, "Plots")] {
            ui.selectable_value(&mut session.tab, tab, title);
        }
    });
    ui.separator();
    content(ui, session, session.tab);
}

fn content<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>, tab: Tab) {
    let scrolled = ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
    match tab {
        Tab::Settings => _ = scrolled.show(ui, |ui| panels::settings(ui, session)),
        Tab::Impact => _ = scrolled.show(ui, |ui| panels::inspector(ui, session)),
        Tab::Plot => panels::plots(ui, session),
    }
}
