//! What `web/index.html` calls. The page reads and offers files; the lab sees only names and bytes.

use std::process::ExitCode;

use eframe::WebRunner;
use egui::accesskit::{Node, Toggled};
use js_sys::{Array, Function, Uint8Array};
use prall_lab::{Lab, Request};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

/// The page starts the lab, once it has a canvas.
pub fn main() -> ExitCode {
    ExitCode::SUCCESS
}

struct Canvas {
    lab: Lab,
    context: egui::Context,
    choose_files: Function,
    download: Function,
    /// Those of the last frame, once [`Page::widgets`] has been called.
    widgets: Vec<Node>,
}

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.lab.show(ui);
        let outcome = match self.lab.take_request() {
            None => return,
            Some(Request::ChooseFiles) => self.choose_files.call0(&JsValue::NULL),
            Some(Request::Download { name, text }) => {
                self.download.call2(&JsValue::NULL, &name.into(), &text.into())
            }
        };
        if let Err(error) = outcome {
            self.lab.show_error(format!("The browser refused: {error:?}"));
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(update) = output.platform_output.accesskit_update.take() {
            self.widgets = update.nodes.into_iter().map(|(_, node)| node).collect();
        }
    }
}

/// The lab on a page.
#[wasm_bindgen]
pub struct Page(WebRunner);

#[wasm_bindgen]
impl Page {
    /// `choose_files()` should end in a call of `open_files`; `download(name, text)` should offer a file.
    pub async fn start(
        canvas: HtmlCanvasElement,
        choose_files: Function,
        download: Function,
    ) -> Result<Self, JsValue> {
        let runner = WebRunner::new();
        let create: eframe::AppCreator = Box::new(|creation| {
            let context = creation.egui_ctx.clone();
            Ok(Box::new(Canvas { lab: Lab::default(), context, choose_files, download, widgets: Vec::new() }))
        });
        runner.start(canvas, eframe::WebOptions::default(), create).await?;
        Ok(Self(runner))
    }

    /// Opens a lesson or a built-in scene.
    pub fn open(&self, name: &str) {
        self.with(|lab| match Lab::scene_names().any(|known| known == name) {
            true => lab.open(name),
            false => lab.show_error(format!("No scene is called {name}.")),
        });
    }

    /// Opens a scene or level, with the files that it names.
    pub fn open_files(&self, names: Vec<String>, contents: Vec<Uint8Array>) {
        let files: Vec<_> = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
        self.with(|lab| lab.open_files(&files));
    }

    /// Shows a message in the lab.
    pub fn show_error(&self, message: &str) {
        self.with(|lab| lab.show_error(message));
    }

    /// What the lab panicked with, if it has.
    pub fn panic_message(&self) -> Option<String> {
        self.0.panic_summary().map(|summary| summary.message())
    }

    /// `[text, x, y, on]` for each widget of the last frame, with its middle in CSS pixels. A canvas tells a
    /// script nothing else about its content. The first call only switches this on.
    pub fn widgets(&self) -> Array {
        let Some(canvas) = self.0.app_mut::<Canvas>() else { return Array::new() };
        if canvas.widgets.is_empty() {
            canvas.context.enable_accesskit();
            canvas.context.request_repaint();
        }
        let zoom = f64::from(canvas.context.zoom_factor());
        let describe = |node: &Node| {
            let (text, middle) = (node.label().or(node.value())?, node.bounds()?);
            let (x, y) = (zoom * middle.x0.midpoint(middle.x1), zoom * middle.y0.midpoint(middle.y1));
            let is_on = node.toggled() == Some(Toggled::True);
            Some(Array::of4(&text.into(), &x.into(), &y.into(), &is_on.into()))
        };
        canvas.widgets.iter().filter_map(describe).collect()
    }

    fn with(&self, change: impl FnOnce(&mut Lab)) {
        if let Some(mut canvas) = self.0.app_mut::<Canvas>() {
            change(&mut canvas.lab);
            canvas.context.request_repaint();
        }
    }
}
