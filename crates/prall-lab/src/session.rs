//! One open scene: its model, its picture and its panels.

use egui::{Panel, Rect, Ui, vec2};
use prall::glam::DVec3;
use prall::{D2, D3, Method, Vector};
use prall_scene::{Scene, SceneDimension};

use crate::arrangement::{self, Tab};
use crate::field::{Camera, Field};
use crate::lesson::{Lesson, Whereabouts};
use crate::model::{Error, Experiment};
use crate::panels;
use crate::transport::Transport;

/// A frame that took longer than this many seconds was a hitch, and is not made up for.
const LONGEST_FRAME: f32 = 0.1;

/// A [`Session`] of either dimension.
pub trait AnySession {
    /// Gives the last thing that went wrong, if anything did.
    fn show(&mut self, ui: &mut Ui, takes_keys: bool) -> Option<Error>;
    fn scene(&self) -> &Scene;
    fn lesson(&self) -> Option<Lesson>;
    /// Whether nothing in it can be hit.
    fn is_blank(&self) -> bool;
}

pub fn open(scene: Scene, lesson: Option<Lesson>) -> Result<Box<dyn AnySession>, Error> {
    Ok(match scene.dimensions {
        3 => Box::new(Session::<D3>::new(scene, lesson)?),
        _ => Box::new(Session::<D2>::new(scene, lesson)?),
    })
}

pub struct Session<D: SceneDimension> {
    pub experiment: Experiment<D>,
    pub field: Field,
    pub transport: Transport,
    pub lesson: Option<Lesson>,
    pub shows_plot: bool,
    pub tab: Tab,
    /// Where the slider for gravity pulls.
    pub down: DVec3,
    error: Option<Error>,
}

impl<D: SceneDimension> Session<D> {
    fn new(scene: Scene, lesson: Option<Lesson>) -> Result<Self, Error> {
        let (mut experiment, mut transport) = (Experiment::<D>::new(scene)?, Transport::new());
        if lesson == Some(Lesson::Failure) {
            experiment.set_rival(Some(Method::Predict))?;
            transport.speed = 0.25;
            transport.toggle();
        }
        let start = experiment.start();
        let down =
            start.world.gravity().to_3d().normalize_or(if start.y_down { DVec3::Y } else { DVec3::NEG_Y });
        let (mut field, shows_plot) = (Field::new(&experiment), lesson == Some(Lesson::TwoBodies));
        if lesson == Some(Lesson::Failure) {
            // With room for the ball that gets out.
            field.camera = Camera::fit(experiment.bounds.grown(0.9), D::AXES, false);
        }
        Ok(Self { experiment, field, transport, lesson, shows_plot, tab: Tab::Settings, down, error: None })
    }

    /// Pauses on an error, and passes it on to the user.
    pub fn report(&mut self, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.transport.pause();
            self.error = Some(error);
        }
    }

    /// See [`Experiment::edit`].
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) {
        let outcome = self.experiment.edit(change);
        self.report(outcome);
    }

    /// See [`Experiment::edit_start`].
    pub fn edit_start(&mut self, change: impl FnOnce(&mut Scene)) {
        let outcome = self.experiment.edit_start(change);
        self.transport.pause();
        self.report(outcome);
    }

    /// The run that the panels describe.
    pub fn focus(&self) -> usize {
        self.field.focus.min(self.experiment.runs.len() - 1)
    }

    /// In the lessons with one ball, where that is.
    pub fn whereabouts(&self, run: usize) -> Option<Whereabouts> {
        matches!(self.lesson, Some(Lesson::Bounce | Lesson::Failure))
            .then(|| Whereabouts::of(&self.experiment, run))
    }

    fn pass_time(&mut self, ui: &Ui) {
        if self.field.holds_time() {
            return;
        }
        if self.field.needs_time() && self.transport.is_paused() {
            self.transport.toggle();
        }
        // The failure stops at the step in which the ball gets out, while it is still in the picture.
        let is_out = |now: &Experiment<D>| Whereabouts::of(now, 0) == Whereabouts::Outside;
        let watches = self.lesson == Some(Lesson::Failure) && !is_out(&self.experiment);
        let seconds = ui.input(|input| input.stable_dt).min(LONGEST_FRAME);
        let outcome =
            self.transport.advance(&mut self.experiment, seconds.into(), |now| watches && is_out(now));
        self.report(outcome);
    }

    pub fn show_panes(&mut self, ui: &mut Ui) {
        let (whole, count) = (ui.max_rect(), self.experiment.runs.len());
        let size = vec2(whole.width() / count as f32, whole.height());
        self.field.pointer = None;
        for index in 0..count {
            let rect = Rect::from_min_size(whole.min + vec2(size.x * index as f32, 0.0), size);
            let outcome = self.field.show(ui, rect, &mut self.experiment, index, self.transport.is_paused());
            self.report(outcome);
            panels::caption(ui, rect, self, index);
        }
    }
}

impl<D: SceneDimension> AnySession for Session<D> {
    fn show(&mut self, ui: &mut Ui, takes_keys: bool) -> Option<Error> {
        let before = (self.experiment.stamp, self.transport.is_paused());
        if takes_keys {
            panels::take_keys(ui, self);
        }
        Panel::top("transport").show(ui, |ui| panels::transport(ui, self));
        self.pass_time(ui);

        arrangement::show(ui, self);

        // A panel drawn before a step or an edit is out of date.
        if !self.transport.is_paused() || before != (self.experiment.stamp, true) {
            ui.ctx().request_repaint();
        }
        self.error.take()
    }

    fn scene(&self) -> &Scene {
        self.experiment.scene()
    }

    fn lesson(&self) -> Option<Lesson> {
        self.lesson
    }

    fn is_blank(&self) -> bool {
        self.experiment.start().world.bodies().all(|(_, body)| body.is_sensor())
    }
}
