//! The command line and the window.

use std::process::ExitCode;

use prall_lab::Lab;

const USAGE: &str = "Usage: prall-lab [FILE]

FILE is a scene (TOML, JSON), a geometry file (OBJ, STL, glTF, SVG, Tiled, LDtk), or one of these names:";

struct Window(Lab);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui);
    }
}

pub fn main() -> ExitCode {
    let usage = format!("{USAGE}\n{}", Lab::scene_names().collect::<Vec<_>>().join(", "));
    let mut lab = Lab::default();
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => {}
        [flag] if flag == "-h" || flag == "--help" => {
            println!("{usage}");
            return ExitCode::SUCCESS;
        }
        [flag] if flag == "-V" || flag == "--version" => {
            println!("prall-lab {}", env!("CARGO_PKG_VERSION"));
            return ExitCode::SUCCESS;
        }
        [path] if !path.as_encoded_bytes().starts_with(b"-") => lab.open(path),
        _ => {
            eprintln!("{usage}");
            return ExitCode::from(2);
        }
    }
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([360.0, 480.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    match eframe::run_native("prall lab", options, Box::new(|_| Ok(Box::new(Window(lab))))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: the lab cannot open its window: {error}");
            ExitCode::FAILURE
        }
    }
}
