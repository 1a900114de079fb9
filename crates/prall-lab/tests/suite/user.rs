//! Someone in front of the lab.

use std::cell::Cell;
use std::rc::Rc;

use egui::accesskit::Toggled;
use egui::{Color32, Event, Key, Modifiers, PointerButton, Pos2, Role, Shape, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, TestRenderer};
use prall_lab::Lab;
use prall_scene::Scene;

pub struct User {
    pub harness: Harness<'static, Lab>,
    pub picture: Picture,
}

/// The pixels of the last 3D picture that the lab has made.
#[derive(Clone, Default)]
pub struct Picture(pub Rc<Cell<Vec<Color32>>>);

impl TestRenderer for Picture {
    fn handle_delta(&mut self, textures: &mut egui::TexturesDelta) {
        // The default texture holds the fonts.
        for (_, deltas) in textures.set.iter().filter(|(id, _)| **id != egui::TextureId::default()) {
            if let Some(egui::ImageData::Color(image)) = deltas.last().map(|delta| &delta.image) {
                self.0.set(image.pixels().to_vec());
            }
        }
        textures.clear();
    }
}

impl User {
    /// `scene` is what would follow `prall-lab` on the command line.
    pub fn opens(scene: &str) -> Self {
        let mut lab = Lab::default();
        lab.open(scene);
        Self::of(lab)
    }

    pub fn opens_text(toml: &str) -> Self {
        let mut lab = Lab::default();
        lab.open_files(&[("test.toml".to_owned(), toml.into())]);
        let user = Self::of(lab);
        assert!(user.sees("Scene: test.toml"), "{:?}", user.texts());
        user
    }

    /// The window is tall enough for every control.
    fn of(lab: Lab) -> Self {
        Self::at_screen(lab, vec2(1280.0, 1100.0), 1.0)
    }

    /// A frame is a tenth of a second.
    pub fn at_screen(lab: Lab, size: Vec2, pixel_ratio: f32) -> Self {
        let picture = Picture::default();
        let builder = Harness::builder()
            .renderer(picture.clone())
            .with_size(size)
            .with_pixels_per_point(pixel_ratio)
            .with_step_dt(0.1);
        let harness =
            builder.with_theme(egui::Theme::Light).build_ui_state(|ui, lab: &mut Lab| lab.show(ui), lab);
        Self { harness, picture }
    }

    pub fn scene(&self) -> &Scene {
        self.harness.state().scene()
    }

    /// Gives the lab files as a browser does.
    pub fn gives(&mut self, files: &[(&str, &str)]) {
        let files: Vec<_> = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
        self.harness.state_mut().open_files(&files);
        self.settle();
    }

    #[track_caller]
    pub fn has_no_message(&self) {
        assert!(!self.sees("Dismiss"), "{:?}", self.texts());
    }

    /// The text in a slider's box.
    pub fn slider(&self, label: &str) -> String {
        self.harness.get_by_role_and_label(Role::SpinButton, label).value().unwrap()
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(2);
    }

    /// Lets frames pass until the lab shows `text`.
    pub fn waits_for(&mut self, text: &str) {
        for _ in 0..3000 {
            if self.sees(text) {
                return;
            }
            self.harness.step();
        }
        panic!("{text:?} never came; the lab shows {:?}", self.texts());
    }

    pub fn clicks(&mut self, label: &str) {
        self.harness.get_by_label(label).click_accesskit();
        self.settle();
    }

    pub fn seeks_impact(&mut self) {
        self.clicks("Next impact");
        self.waits_for("Run");
        self.settle();
    }

    pub fn presses(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn slides(&mut self, label: &str, value: f64) {
        self.harness.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.settle();
    }

    pub fn clicks_at(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.button(at, PointerButton::Primary, true);
        self.button(at, PointerButton::Primary, false);
        self.settle();
    }

    pub fn drags(&mut self, label: &str, by: Vec2) {
        self.drags_from(self.spot(label), by, PointerButton::Primary);
    }

    pub fn drags_from(&mut self, from: Pos2, by: Vec2, button: PointerButton) {
        self.harness.hover_at(from);
        self.button(from, button, true);
        self.harness.hover_at(from + by / 2.0);
        self.harness.hover_at(from + by);
        self.button(from + by, button, false);
        self.settle();
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    /// The middle of a widget or handle.
    pub fn spot(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    pub fn is_on(&self, label: &str) -> bool {
        self.harness.get_by_label(label).accesskit_node().toggled() == Some(Toggled::True)
    }

    /// The text of every widget, in the order of reading.
    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        let text = |node: egui_kittest::kittest::AccessKitNode| match node.role() {
            Role::TextRun => None,
            Role::Label => node.value(),
            _ => node.label(),
        };
        nodes.filter_map(text).collect()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown == text)
    }

    /// The rest of the text that starts so.
    pub fn line(&self, start: &str) -> Option<String> {
        self.texts().iter().find_map(|shown| Some(shown.strip_prefix(start)?.to_owned()))
    }

    /// The values beside a name in the tables.
    pub fn reads_all(&self, name: &str) -> Vec<String> {
        self.texts().windows(2).filter(|pair| pair[0] == name).map(|pair| pair[1].clone()).collect()
    }

    pub fn reads(&self, name: &str) -> String {
        self.reads_all(name).into_iter().next().unwrap_or_else(|| panic!("no {name:?} in {:?}", self.texts()))
    }

    /// Everything that the last frame painted.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut open: Vec<_> =
            self.harness.output().shapes.iter().map(|clipped| clipped.shape.clone()).collect();
        let mut shapes = Vec::new();
        while let Some(shape) = open.pop() {
            if let Shape::Vec(inner) = shape { open.extend(inner) } else { shapes.push(shape) }
        }
        shapes
    }

    /// The centres of the circles in the field that are filled or outlined in this colour, the legend's aside.
    pub fn circles(&self, colour: Color32) -> Vec<Pos2> {
        let field = self.harness.get_by_label("Field").rect();
        let centre = |shape| match shape {
            Shape::Circle(circle) if circle.fill == colour || circle.stroke.color == colour => {
                Some(circle.center)
            }
            _ => None,
        };
        self.shapes().into_iter().filter_map(centre).filter(|at| at.y < field.bottom() - 30.0).collect()
    }

    pub fn lines(&self, colour: Color32) -> usize {
        let is_one =
            |shape: &&Shape| matches!(shape, Shape::LineSegment { stroke, .. } if stroke.color == colour);
        self.shapes().iter().filter(is_one).count()
    }

    /// Where a text is painted.
    pub fn painted(&self, text: &str) -> Option<Pos2> {
        self.shapes().into_iter().find_map(|shape| match shape {
            Shape::Text(shape) if shape.galley.text() == text => Some(shape.pos),
            _ => None,
        })
    }
}

/// A whole step ends 0.3 deep at a central speed of 4, so correction goes back by 0.075.
pub const FLOOR: &str = r#"
    dimensions = 2
    dt = 0.1
    method = "correct"
    body = [
        { name = "floor", shape = { type = "contour", points = [[-3, 0], [3, 0], [3, 4]] } },
        { name = "ball", shape = { type = "ball", radius = 0.5 }, position = [0, 0.6], velocity = [3, -4] },
    ]
"#;
