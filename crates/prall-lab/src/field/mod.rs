//! The picture of the scene, in one pane for each run, and what the pointer does in it.

mod bodies;
mod camera;
mod grips;
mod layout;
mod marks;
mod overlays;
mod pen;
mod raster;

use egui::{CursorIcon, PointerButton, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use prall::glam::DVec3;
use prall::{BodyId, Vector};
use prall_scene::SceneDimension;

pub use bodies::own_colour;
pub use camera::Camera;
pub use overlays::Overlays;
pub use pen::arrowhead;

use crate::model::{Error, Experiment, Run};
use crate::theme;
use bodies::Picture;
use grips::{Grip, Handle};
use pen::Pen;

/// The share of the scene's diagonal that a velocity arrow has when its scale is chosen.
const ARROW_SHARE: f64 = 0.16;
/// The factor of zoom, as an exponent, for each point that the wheel scrolls.
const WHEEL_RATE: f64 = 0.004;

pub struct Field {
    pub camera: Camera,
    pub overlays: Overlays,
    /// The run whose impacts and figures the panels show.
    pub focus: usize,
    /// Where the pointer is in a flat scene.
    pub pointer: Option<DVec3>,
    /// Of the last pane drawn; all are as large.
    pub rect: Rect,
    /// An arrow reaches as far as its body flies in this time.
    arrow_time: f64,
    /// The handle as it was taken, and the pointer's offset from it then.
    held: Option<(Handle, Vec2)>,
    pictures: [Picture; 2],
}

/// What painting a pane reads.
#[derive(Clone, Copy)]
struct Pane<'a, D: SceneDimension> {
    experiment: &'a Experiment<D>,
    index: usize,
    run: &'a Run<D>,
    overlays: Overlays,
    /// The middle of the view.
    target: DVec3,
}

impl Field {
    pub fn new<D: SceneDimension>(experiment: &Experiment<D>) -> Self {
        let scene = experiment.scene();
        let mut field = Self {
            camera: Camera::fit(experiment.bounds, D::AXES, experiment.start().y_down),
            overlays: Overlays {
                trails: true,
                rooms: true,
                sectors: scene.sectors.is_some(),
                pair_tests: scene.exclusion.is_some() || !scene.swarms.is_empty(),
                cutaway: !scene.is_bare_geometry(),
                ..Overlays::default()
            },
            focus: 0,
            pointer: None,
            rect: Rect::ZERO,
            arrow_time: 1.0,
            held: None,
            pictures: Default::default(),
        };
        field.scale_arrows(experiment);
        field
    }

    pub fn fit<D: SceneDimension>(&mut self, experiment: &Experiment<D>) {
        self.camera = Camera::fit(experiment.bounds, D::AXES, experiment.start().y_down);
        self.scale_arrows(experiment);
    }

    pub fn scale_arrows<D: SceneDimension>(&mut self, experiment: &Experiment<D>) {
        let speeds = experiment.prominent().map(|id| experiment.runs[0].world[id].velocity().length());
        let size = experiment.size();
        // A body at rest gets an arrow that can send it across the scene in about a second.
        self.arrow_time = ARROW_SHARE * size / speeds.fold(0.25 * size, f64::max);
    }

    /// Whether the scene should wait for a drag to end.
    pub fn holds_time(&self) -> bool {
        self.held.is_some_and(|(handle, _)| handle.grip.holds_time())
    }

    /// Whether the scene should run for a drag to have any effect.
    pub fn needs_time(&self) -> bool {
        self.held.is_some_and(|(handle, _)| matches!(handle.grip, Grip::Pull(_)))
    }

    /// Shows run number `index` in `rect`. The three balls appear only while the scene is paused.
    pub fn show<D: SceneDimension>(
        &mut self,
        ui: &Ui,
        rect: Rect,
        experiment: &mut Experiment<D>,
        index: usize,
        is_paused: bool,
    ) -> Result<(), Error> {
        let response = ui.interact(rect, ui.scope_id().with(("pane", index)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, ["Field", "Second field"][index]));
        self.rect = rect;
        let outcome = self.take_pointer(ui, &response, experiment, index);

        let (pane, lens) = (self.pane(experiment, index), self.camera.lens(rect));
        let handles = grips::handles(pane, &lens, self.arrow_time);
        let hovered = response.hover_pos().and_then(|at| grips::pick(pane, &lens, &handles, at));
        let hot = self.held.map(|(handle, _)| handle).or(hovered).map(|handle| handle.grip);
        match hot {
            Some(Grip::Portal(_)) => ui.ctx().set_cursor_icon(CursorIcon::PointingHand),
            Some(_) if self.held.is_some() => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
            Some(_) => ui.ctx().set_cursor_icon(CursorIcon::Grab),
            None => {}
        }
        // Named for screen readers and tests.
        for (number, handle) in handles.iter().enumerate() {
            let area = Rect::from_center_size(handle.at, Vec2::splat(grips::REACH));
            ui.interact(area, response.id.with(number), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, handle.grip.label(experiment)));
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, theme::PAPER);
        let mut pen = Pen::new(&painter, lens);
        self.paint(ui, &mut pen, pane, is_paused);
        grips::paint(&mut pen, pane, &handles, hot, self.arrow_time);
        outcome
    }

    fn pane<'a, D: SceneDimension>(&self, experiment: &'a Experiment<D>, index: usize) -> Pane<'a, D> {
        Pane {
            experiment,
            index,
            run: &experiment.runs[index],
            overlays: self.overlays,
            target: self.camera.target,
        }
    }

    fn paint<D: SceneDimension>(&mut self, ui: &Ui, pen: &mut Pen, pane: Pane<D>, is_paused: bool) {
        let overlays = self.overlays;
        if D::AXES == 3 {
            self.pictures[pane.index].paint(ui.ctx(), pen, pane);
            bodies::paint_round_sensors(pen, pane);
        }
        if overlays.rooms {
            layout::paint_rooms(pen, pane);
        }
        pane.run.world.viewers().for_each(|(_, viewer)| layout::paint_view(pen, pane, &viewer));
        if overlays.trails {
            marks::paint_trails(pen, pane);
        }
        if D::AXES == 2 {
            bodies::paint_flat(pen, pane);
        }
        layout::paint_joints(pen, pane);
        if overlays.sectors {
            layout::paint_sectors(pen, pane);
        }
        if overlays.rooms {
            layout::paint_portals(pen, pane);
        }
        layout::paint_markers(pen, pane);
        overlays::paint_volumes(pen, pane);
        if let Some(hit) = pane.run.shown.as_ref().filter(|_| is_paused) {
            marks::paint_three_balls(pen, pane, hit);
        }
        if overlays.contacts {
            overlays::paint_contacts(pen, pane);
        }
        if pane.index > 0 {
            let rect = pen.lens.rect;
            pen.add(egui::Shape::vline(rect.left(), rect.y_range(), Stroke::new(2.0, theme::RULE)));
        }
    }

    fn take_pointer<D: SceneDimension>(
        &mut self,
        ui: &Ui,
        response: &Response,
        experiment: &mut Experiment<D>,
        index: usize,
    ) -> Result<(), Error> {
        let (rect, lens) = (response.rect, self.camera.lens(response.rect));
        let pick = |field: &Self, experiment: &Experiment<D>, at| {
            let pane = field.pane(experiment, index);
            grips::pick(pane, &lens, &grips::handles(pane, &lens, field.arrow_time), at)
        };
        if let Some(at) = response.hover_pos() {
            self.pointer = lens.is_flat().then(|| lens.unproject(at, DVec3::ZERO));
            let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            let factor = (f64::from(wheel) * WHEEL_RATE).exp() * f64::from(pinch);
            if factor != 1.0 {
                self.camera.zoom(rect, factor, at);
            }
        }
        if response.drag_stopped() {
            self.held = None;
            experiment.let_go()?;
        }
        let Some(at) = response.interact_pointer_pos() else { return Ok(()) };
        self.focus = index;

        if response.clicked() {
            match pick(self, experiment, at).map(|handle| handle.grip) {
                Some(Grip::Portal(portal)) => {
                    return experiment
                        .edit(|scene| scene.portals.get_mut(portal).map_or((), |spec| spec.closed ^= true));
                }
                Some(Grip::Body(id)) => self.select(experiment, Some(id)),
                Some(_) => {}
                None => self.select(experiment, None),
            }
        }
        if response.drag_started_by(PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
            let handle =
                pick(self, experiment, origin).filter(|handle| !matches!(handle.grip, Grip::Portal(_)));
            let handle = handle.map(|handle| match handle.grip {
                Grip::Body(id) if experiment.is_jointed(id) => Handle { grip: Grip::Pull(id), ..handle },
                _ => handle,
            });
            self.held =
                handle.map(|handle| (handle, origin - lens.project(handle.point).unwrap_or(handle.at)));
            if handle.is_some() {
                experiment.remember();
            }
            if let Some(Grip::Body(id) | Grip::Pull(id) | Grip::Velocity(id)) =
                handle.map(|handle| handle.grip)
                && experiment.prominent().all(|known| known != id)
            {
                self.select(experiment, Some(id));
            }
        }
        let is_plain =
            response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        let by = response.drag_delta();
        match self.held {
            Some((handle, offset)) if by != Vec2::ZERO || response.drag_started() => {
                let to = rounded(lens.unproject(at - offset, handle.point), lens.scale(handle.point));
                return handle.grip.drag(experiment, index, to, self.arrow_time);
            }
            None if by != Vec2::ZERO && is_plain => self.camera.turn(rect, by),
            None if by != Vec2::ZERO => self.camera.pan(rect, by),
            _ => {}
        }
        Ok(())
    }

    fn select<D: SceneDimension>(&mut self, experiment: &mut Experiment<D>, body: Option<BodyId>) {
        let is_new = body.is_some_and(|body| experiment.prominent().all(|known| known != body));
        experiment.select(body);
        if is_new {
            self.scale_arrows(experiment);
        }
    }
}

/// To the decimal digit that a point on the screen resolves, so that a saved scene has short numbers.
fn rounded(point: DVec3, scale: f64) -> DVec3 {
    let per_unit = 10_f64.powf(scale.log10().ceil());
    (point * per_unit).round() / per_unit
}
