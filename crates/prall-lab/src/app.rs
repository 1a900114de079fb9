//! The whole program: which scene is open, files, messages and help.

use std::path::{Path, PathBuf};

use egui::{Align, Color32, Context, Frame, Grid, Id, Key, Layout, Modal, Modifiers, Panel, RichText, Ui};
use prall_scene::Scene;

use crate::dialog::{Answer, Dialog, Purpose};
use crate::lesson::Lesson;
use crate::model::Error;
use crate::session::{self, AnySession};
use crate::{files, panels, theme};

const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The lab. It starts with the first lesson, paused.
pub struct Lab {
    session: Box<dyn AnySession>,
    /// Of the lesson, the built-in scene or the file.
    name: String,
    message: Option<(String, Color32)>,
    dialog: Option<Dialog>,
    request: Option<Request>,
    shows_help: bool,
    is_styled: bool,
}

/// What only the page around the lab can do. The desktop lab never asks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Let the user choose files for [`Lab::open_files`].
    ChooseFiles,
    /// Offer a file to the user.
    Download {
        /// Its name.
        name: String,
        /// Its content.
        text: String,
    },
}

impl Default for Lab {
    fn default() -> Self {
        let lesson = Lesson::Bounce;
        Self {
            session: session::open(lesson.scene(), Some(lesson)).expect("the lessons are valid"),
            name: lesson.name().to_owned(),
            message: None,
            dialog: None,
            request: None,
            shows_help: false,
            is_styled: false,
        }
    }
}

impl Lab {
    /// The names that [`open`](Self::open) takes besides paths: the lessons, then the built-in scenes.
    pub fn scene_names() -> impl Iterator<Item = &'static str> {
        Lesson::ALL.into_iter().map(Lesson::name).chain(Scene::built_in_names())
    }

    /// Opens a scene or geometry file, or else the lesson or built-in scene of that name.
    /// An error is shown in the lab, and the current scene stays.
    pub fn open(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        match Self::scene_names().find(|name| path == Path::new(name) && !path.is_file()) {
            Some(name) => self.open_built_in(name),
            None => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.replace(&name, Scene::load(path).map_err(Error::from), None);
            }
        }
    }

    /// Like [`open`](Self::open), for names and contents in memory. One is the scene or level, and the
    /// others are the files that it names.
    pub fn open_files(&mut self, files: &[(String, Vec<u8>)]) {
        match files::from_memory(files) {
            Ok((scene, name)) => self.replace(name, Ok(scene), None),
            Err(error) => self.show_error(error),
        }
    }

    /// Shows a message until it is dismissed or another scene opens.
    pub fn show_error(&mut self, error: impl ToString) {
        self.message = Some((error.to_string(), theme::ERROR));
    }

    /// The open scene with the user's edits, as it would be saved.
    pub fn scene(&self) -> &Scene {
        self.session.scene()
    }

    /// In a browser, call this after each frame.
    pub fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    /// Fills `ui` with one frame of the lab. The first call sets the style of its context.
    pub fn show(&mut self, ui: &mut Ui) {
        if !std::mem::replace(&mut self.is_styled, true) {
            theme::install(ui.ctx());
            ui.ctx().request_discard("the style has changed");
        }
        let is_free = self.dialog.is_none() && !ui.ctx().egui_wants_keyboard_input();
        if is_free {
            self.take_keys(ui);
        }
        if !IN_BROWSER {
            self.take_dropped_files(ui);
        }
        Panel::top("scenes").show(ui, |ui| self.show_bar(ui));
        self.show_message(ui);
        if let Some(error) = self.session.show(ui, is_free && !self.shows_help) {
            self.show_error(error);
            ui.ctx().request_repaint();
        }
        self.show_dialog(ui.ctx());
        self.show_help(ui.ctx());
    }

    fn open_built_in(&mut self, name: &str) {
        let lesson = Lesson::ALL.into_iter().find(|lesson| lesson.name() == name);
        let scene = lesson.map(Lesson::scene).or_else(|| Scene::built_in(name));
        self.replace(name, scene.ok_or_else(|| format!("No scene is called {name}.").into()), lesson);
    }

    fn replace(&mut self, name: &str, scene: Result<Scene, Error>, lesson: Option<Lesson>) {
        match scene.and_then(|scene| session::open(scene, lesson)) {
            Ok(session) => (self.session, self.name, self.message) = (session, name.to_owned(), None),
            Err(error) if IN_BROWSER && error.to_string().contains("cannot be read") => {
                self.show_error(format!(
                    "{error}. Give the browser the scene and the files that it names at once."
                ));
            }
            Err(error) => self.show_error(error),
        }
    }

    fn take_keys(&mut self, ui: &Ui) {
        let is_pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if is_pressed(Modifiers::COMMAND, Key::O) {
            self.ask(Purpose::Open);
        }
        if is_pressed(Modifiers::COMMAND, Key::S) {
            self.ask(Purpose::Save);
        }
        self.shows_help ^= is_pressed(Modifiers::NONE, Key::H) || is_pressed(Modifiers::NONE, Key::F1);
    }

    fn take_dropped_files(&mut self, ui: &Ui) {
        let dropped = ui.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        if let Some(path) = dropped.iter().map(|file| file.path()).min_by_key(|path| files::rank(path, None))
        {
            self.open(path);
        }
    }

    fn ask(&mut self, purpose: Purpose) {
        let name = PathBuf::from(&self.name).with_extension("toml").to_string_lossy().into_owned();
        let folder = self.session.scene().folder();
        match (IN_BROWSER, purpose) {
            (_, Purpose::Save) if self.scene().is_snapshot() => {
                self.show_error("A snapshot cannot be saved as a scene.");
            }
            (true, Purpose::Open) => self.request = Some(Request::ChooseFiles),
            (true, Purpose::Save) => {
                self.request = Some(Request::Download { name, text: self.scene().to_toml() })
            }
            (false, Purpose::Open) => self.dialog = Some(Dialog::new(purpose, folder, "")),
            (false, Purpose::Save) => self.dialog = Some(Dialog::new(purpose, folder, &name)),
        }
    }

    fn show_bar(&mut self, ui: &mut Ui) {
        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.heading("prall lab");
            ui.separator();
            for lesson in Lesson::ALL {
                if ui.selectable_label(self.session.lesson() == Some(lesson), lesson.title()).clicked() {
                    self.open_built_in(lesson.name());
                }
            }
            ui.separator();
            ui.menu_button("More scenes", |ui| {
                if let Some(name) = Scene::built_in_names().filter(|name| ui.button(*name).clicked()).min() {
                    self.open_built_in(name);
                }
            });
            if ui
                .button("Open")
                .on_hover_text("A scene or a geometry file. Or drop one on the window")
                .clicked()
            {
                self.ask(Purpose::Open);
            }
            if ui.button("Save").on_hover_text("The start and the settings, as TOML").clicked() {
                self.ask(Purpose::Save);
            }
            self.shows_help ^= ui.button("Help").clicked();
            if self.session.lesson().is_none() {
                ui.separator();
                ui.label(format!("Scene: {}", self.name));
            }
        });
        ui.add_space(1.0);
    }

    fn show_message(&mut self, ui: &mut Ui) {
        let Some((text, colour)) = self.message.clone() else { return };
        let frame = Frame::NONE.fill(theme::PAPER.lerp_to_gamma(colour, 0.12)).inner_margin(7);
        Panel::top("message").frame(frame).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if ui.button("Dismiss").clicked() {
                    self.message = None;
                }
                ui.vertical(|ui| ui.label(RichText::new(text).color(colour)));
            });
        });
    }

    fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match (dialog.show(context), dialog.purpose) {
            (Answer::Pending, _) => return self.dialog = Some(dialog),
            (Answer::Cancelled, _) => {}
            (Answer::Chosen(path), Purpose::Open) => self.open(path),
            (Answer::Chosen(path), Purpose::Save) => match files::save(self.scene(), &path) {
                Ok(()) => self.message = Some((format!("Saved {}", path.display()), theme::REFLECTION)),
                Err(error) => self.show_error(format!("{}: cannot be saved: {error}", path.display())),
            },
        }
        context.request_repaint();
    }

    fn show_help(&mut self, context: &Context) {
        if !self.shows_help {
            return;
        }
        let modal = Modal::new(Id::unique("help")).show(context, |ui| {
            ui.heading("Keys and pointer");
            Grid::new("shortcuts").striped(true).spacing([18.0, 5.0]).show(ui, |ui| {
                for &[keys, effect] in panels::SHORTCUTS {
                    ui.monospace(keys);
                    ui.label(effect);
                    ui.end_row();
                }
            });
            ui.button("Close").clicked()
        });
        self.shows_help = !(modal.should_close() || modal.inner);
    }
}
