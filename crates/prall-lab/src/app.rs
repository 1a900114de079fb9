//! The whole program: which scene is open, files, messages and help.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use egui::{
    Align, Color32, Context, Frame, Id, Key, Label, Layout, Modal, Modifiers, Panel, RichText, ScrollArea,
    Ui, vec2,
};
use prall_scene::Scene;

use crate::arrangement::is_compact;
use crate::dialog::{Answer, Dialog, Purpose};
use crate::files::{Bundle, name_of};
use crate::lesson::Lesson;
use crate::model::{Error, Missing};
use crate::session::{self, AnySession};
use crate::{files, panels, theme};

const IN_BROWSER: bool = cfg!(target_arch = "wasm32");
/// In per cent. The larger ones are for a projector.
const TEXT_SIZES: [u8; 4] = [100, 125, 150, 200];
/// Of the help's first column, in points.
const KEYS_WIDTH: f32 = 100.0;
/// How many missing files a message names.
const NAMED: usize = 8;

/// The lab. It starts with the first lesson, paused.
pub struct Lab {
    session: Box<dyn AnySession>,
    /// Of the lesson, the built-in scene or the file.
    name: String,
    /// The files that were last given together.
    bundle: Bundle,
    incomplete: Option<Incomplete>,
    message: Option<(String, Color32)>,
    dialog: Option<Dialog>,
    request: Option<Request>,
    shows_help: bool,
    is_styled: bool,
}

/// A scene that waits for files that it names.
struct Incomplete {
    name: String,
    scene: Scene,
    /// By their names alone.
    missing: Vec<String>,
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
            bundle: Bundle::default(),
            incomplete: None,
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

    /// Opens a scene or geometry file or a folder with one, or else the lesson or built-in scene of that name.
    /// An error is shown in the lab, and the current scene stays.
    pub fn open(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        match Self::scene_names().find(|name| path == Path::new(name) && !path.is_file()) {
            Some(name) => self.open_built_in(name),
            None => self.open_paths(vec![path.to_owned()]),
        }
    }

    /// Like [`open`](Self::open), for paths and contents in memory. One is the scene or level, and the
    /// others are the files that it names. Those may also come in a later call, once the lab has asked for them.
    pub fn open_files(&mut self, files: &[(String, Vec<u8>)]) {
        if !self.complete(files.iter().map(|(path, bytes)| (Path::new(path), || Some(bytes.clone())))) {
            self.open_bundle(Bundle::in_memory(files));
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
        let takes_keys = is_free && !self.shows_help;
        let error = guarded(|| self.session.show(ui, takes_keys)).unwrap_or_else(|error| {
            self.restart();
            Some(error)
        });
        if let Some(error) = error {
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

    fn open_paths(&mut self, paths: Vec<PathBuf>) {
        if !self
            .complete(paths.iter().map(|path| (path.as_path(), || prall_scene::import::read_file(path).ok())))
        {
            self.open_bundle(Bundle::on_disk(paths));
        }
    }

    fn open_bundle(&mut self, bundle: Bundle) {
        let Some(first) = bundle.choices.first().cloned() else {
            return self.show_error("There is no file to open in that.");
        };
        self.bundle = bundle;
        self.open_choice(&first);
    }

    fn open_choice(&mut self, path: &Path) {
        self.replace(&name_of(path), self.bundle.scene(path), None);
    }

    /// Gives the waiting scene those of the files that it lacks, and says whether there were any.
    fn complete<'a>(
        &mut self,
        files: impl Iterator<Item = (&'a Path, impl FnOnce() -> Option<Vec<u8>>)>,
    ) -> bool {
        let Some(Incomplete { name, mut scene, missing }) = self.incomplete.take() else { return false };
        let files: Vec<_> = files.collect();
        if !files.iter().any(|(path, _)| missing.contains(&name_of(path))) {
            return false;
        }
        // The others may be named by those that were missing.
        files
            .into_iter()
            .for_each(|(path, read)| read().into_iter().for_each(|bytes| scene.attach(name_of(path), bytes)));
        self.replace(&name, Ok(scene), None);
        true
    }

    fn replace(&mut self, name: &str, scene: Result<Scene, Error>, lesson: Option<Lesson>) {
        self.incomplete = None;
        let scene = match scene {
            Ok(scene) => scene.as_level().unwrap_or(scene),
            Err(error) => return self.show_error(error),
        };
        let open = |scene: &Scene| guarded(|| session::open(scene.clone(), lesson))?;
        let (mut opened, mut message) = (open(&scene), None);
        // A map of plain tiles has no walls until the user says which are, and for that it must be on show.
        if scene.is_bare_geometry() && opened.as_ref().map_or(true, |session| session.is_blank()) {
            let mut with_cells = scene.clone();
            with_cells.levels.iter_mut().for_each(|level| level.cells = true);
            if let Some(session) = open(&with_cells).ok().filter(|session| !session.is_blank()) {
                let note = "No tile has a collision shape, so all are solid. Choose the walls under Layers.";
                (opened, message) = (Ok(session), Some((note.to_owned(), theme::WARNING)));
            }
        }
        match opened.map_err(|error| error.downcast::<Missing>()) {
            Ok(session) => (self.session, self.name, self.message) = (session, name.to_owned(), message),
            // The file itself is not there.
            Err(Ok(error)) if error.paths.iter().any(|path| name_of(path) == name) => self.show_error(error),
            Err(Ok(error)) => {
                let missing: Vec<_> = error.paths.iter().map(|path| name_of(path)).collect();
                let more = if missing.len() > NAMED { " and more" } else { "" };
                let names = missing[..missing.len().min(NAMED)].join(", ");
                self.show_error(format!("{name} needs {names}{more}. Drop or open what is missing, or drop a folder that holds everything."));
                self.incomplete = Some(Incomplete { name: name.to_owned(), scene, missing });
            }
            Err(Err(error)) => self.show_error(error),
        }
    }

    /// After a panic: the same scene from its start, or the first lesson if even that fails.
    fn restart(&mut self) {
        let is_repeated = self.message.as_ref().is_some_and(|(text, _)| text.starts_with(BUG));
        match guarded(|| session::open(self.session.scene().clone(), self.session.lesson())) {
            Ok(Ok(session)) if !is_repeated => self.session = session,
            _ => self.open_built_in(Lesson::Bounce.name()),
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
        if !dropped.is_empty() {
            self.open_paths(dropped.iter().map(|file| file.path().to_owned()).collect());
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
            let is_compact = is_compact(ui);
            if !is_compact {
                ui.heading("prall lab");
                ui.separator();
                self.show_lessons(ui);
                ui.separator();
            }
            ui.menu_button(if is_compact { "Scenes" } else { "More scenes" }, |ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    if is_compact {
                        self.show_lessons(ui);
                        ui.separator();
                    }
                    if let Some(name) =
                        Scene::built_in_names().filter(|name| ui.button(*name).clicked()).min()
                    {
                        self.open_built_in(name);
                    }
                });
            });
            if self.bundle.choices.len() > 1 {
                ui.menu_button("Your files", |ui| {
                    ScrollArea::vertical().show(ui, |ui| {
                        let is_clicked = |path: &&PathBuf| {
                            ui.button(name_of(path)).on_hover_text(path.to_string_lossy()).clicked()
                        };
                        if let Some(path) = self.bundle.choices.iter().filter(is_clicked).min().cloned() {
                            self.open_choice(&path);
                        }
                    });
                });
            }
            if ui
                .button("Open")
                .on_hover_text("A scene or a geometry file. Or drop one, or its folder, on the window")
                .clicked()
            {
                self.ask(Purpose::Open);
            }
            if ui.button("Save").on_hover_text("The start and the settings, as TOML").clicked() {
                self.ask(Purpose::Save);
            }
            ui.menu_button("Text size", |ui| {
                for size in TEXT_SIZES {
                    let factor = f32::from(size) / 100.0;
                    if ui.selectable_label(ui.ctx().zoom_factor() == factor, format!("{size} %")).clicked() {
                        ui.ctx().set_zoom_factor(factor);
                    }
                }
            });
            self.shows_help ^= ui.button("Help").clicked();
            if self.session.lesson().is_none() {
                ui.separator();
                ui.label(format!("Scene: {}", self.name));
            }
        });
        ui.add_space(1.0);
    }

    fn show_lessons(&mut self, ui: &mut Ui) {
        for lesson in Lesson::ALL {
            if ui.selectable_label(self.session.lesson() == Some(lesson), lesson.title()).clicked() {
                self.open_built_in(lesson.name());
            }
        }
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
            let room = context.content_rect().size();
            ui.set_width((room.x - 40.0).min(560.0));
            ui.heading("Keys and pointer");
            ScrollArea::vertical().max_height(room.y - 110.0).show(ui, |ui| {
                for &[keys, effect] in panels::SHORTCUTS {
                    ui.horizontal_top(|ui| {
                        ui.allocate_ui_with_layout(
                            vec2(KEYS_WIDTH, 0.0),
                            Layout::top_down(Align::Min),
                            |ui| {
                                ui.set_width(KEYS_WIDTH);
                                ui.monospace(keys);
                            },
                        );
                        ui.add(Label::new(effect).wrap());
                    });
                }
            });
            ui.button("Close").clicked()
        });
        self.shows_help = !(modal.should_close() || modal.inner);
    }
}

const BUG: &str = "The lab met a bug of its own, and the run is lost:";

/// Turns a panic into a message. In a browser a panic ends the program, and the page shows the message.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        let text =
            cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        format!("{BUG} {}", text.unwrap_or("a panic")).into()
    })
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    struct Faulty(Scene);

    impl AnySession for Faulty {
        fn show(&mut self, ui: &mut Ui, _: bool) -> Option<Error> {
            Panel::left("half drawn").show(ui, |_| panic!("index {} is out of bounds", 7)).inner
        }

        fn scene(&self) -> &Scene {
            &self.0
        }

        fn lesson(&self) -> Option<Lesson> {
            None
        }

        fn is_blank(&self) -> bool {
            false
        }
    }

    #[test]
    fn a_panic_shows_a_message_and_keeps_the_scene() {
        let scene = Lesson::TwoBodies.scene();
        let lab = Lab { session: Box::new(Faulty(scene.clone())), ..Lab::default() };
        let mut harness = Harness::builder()
            .with_size([1280.0, 800.0])
            .build_ui_state(|ui, lab: &mut Lab| lab.show(ui), lab);
        harness.run_steps(2);
        harness.get_by_label(&format!("{BUG} index 7 is out of bounds"));
        harness.get_by_label("Move A");
        assert_eq!(*harness.state().scene(), scene);
    }
}
