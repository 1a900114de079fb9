//! The picture of an impact, turned so that the surface is level and the body comes from the left.

use egui::{Align2, Color32, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};
use prall::{Dimension, Site};

use crate::field::arrowhead;
use crate::model::Hit;
use crate::theme;

/// The length of the faster leg and the radius of the angles' arcs, in points.
const LEG: f32 = 106.0;
const ARC: f32 = 44.0;

pub fn diagram<D: Dimension>(ui: &mut Ui, hit: Option<&Hit<D>>, is_against_ball: bool) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 204.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Diagram of the impact"));
    let rect = response.rect;
    painter.rect(rect, 4.0, theme::PAPER, Stroke::new(1.0, theme::RULE), egui::StrokeKind::Inside);
    let text = |at, anchor, text: &str, colour| painter.text(at, anchor, text, theme::label_font(), colour);
    let Some(hit) = hit else {
        text(rect.center(), Align2::CENTER_CENTER, "No impact yet. Press Next impact.", theme::FAINT);
        return;
    };
    let origin = rect.center_bottom() - vec2(0.0, 46.0);
    paint_surface(&painter, rect, origin, hit.site, is_against_ball);
    arrow(&painter, origin, origin - vec2(0.0, LEG + 22.0), theme::NORMAL);
    text(origin - vec2(0.0, LEG + 25.0), Align2::CENTER_BOTTOM, "normal", theme::NORMAL);

    let legs = hit.legs();
    let fastest = legs.iter().map(|leg| leg.central.hypot(leg.tangential)).fold(f64::MIN_POSITIVE, f64::max);
    let looks = [(-1.0, "incidence", theme::INCIDENCE), (1.0, "reflection", theme::REFLECTION)];
    for (leg, (side, name, colour)) in legs.into_iter().zip(looks) {
        let end =
            origin + vec2(side * (leg.tangential / fastest) as f32, -(leg.central / fastest) as f32) * LEG;
        let components = [Pos2::new(origin.x, end.y), end, Pos2::new(end.x, origin.y)];
        painter.extend(Shape::dashed_line(
            &components,
            Stroke::new(1.0, colour.gamma_multiply(0.55)),
            3.0,
            3.0,
        ));
        paint_angle(&painter, origin, side * leg.angle() as f32, colour);
        if side < 0.0 {
            arrow(&painter, end, origin, colour)
        } else {
            arrow(&painter, origin, end, colour)
        }
        let label = format!("{name}\n{:.1}°", leg.angle().to_degrees());
        let corner = Pos2::new(origin.x + side * (rect.width() / 2.0 - 10.0), rect.top() + 8.0);
        let mut job = egui::text::LayoutJob::simple(label, theme::label_font(), colour, f32::INFINITY);
        job.halign = if side < 0.0 { egui::Align::LEFT } else { egui::Align::RIGHT };
        painter.galley(corner, painter.layout_job(job), colour);
    }
}

/// A flat wall, or a ball or protruding corner under its tangent.
fn paint_surface(painter: &Painter, rect: Rect, origin: Pos2, site: Site, is_ball: bool) {
    let (left, right, bottom) = (rect.left() + 8.0, rect.right() - 8.0, rect.bottom() - 8.0);
    let tangent = [Pos2::new(left, origin.y), Pos2::new(right, origin.y)];
    if site == Site::Convex {
        painter.extend(Shape::dashed_line(&tangent, Stroke::new(1.0, theme::FAINT), 5.0, 4.0));
        let depth = bottom - origin.y;
        let sink =
            |across: f32| if is_ball { 2.0 - (4.0 - 3.0 * across * across).sqrt() } else { across.abs() };
        let point = |index: i8| origin + vec2(f32::from(index) * 4.0, sink(f32::from(index) / 16.0) * depth);
        let profile: Vec<_> = (-16..=16).map(point).collect();
        painter.add(Shape::convex_polygon(profile.clone(), theme::SCENERY, Stroke::NONE));
        painter.line(profile, Stroke::new(2.0, theme::WALL));
    } else {
        painter.rect_filled(Rect::from_two_pos(tangent[0], Pos2::new(right, bottom)), 0.0, theme::SCENERY);
        painter.line_segment(tangent, Stroke::new(2.0, theme::WALL));
    }
}

/// Clockwise from the normal.
fn paint_angle(painter: &Painter, origin: Pos2, angle: f32, colour: Color32) {
    let point = |index: u8| origin + Vec2::angled(angle * f32::from(index) / 24.0).rot90() * ARC;
    let arc: Vec<_> = (0..=24).map(point).collect();
    let mut fan = egui::Mesh::default();
    [origin].iter().chain(&arc).for_each(|&corner| fan.colored_vertex(corner, colour.gamma_multiply(0.2)));
    (1..arc.len() as u32).for_each(|index| fan.add_triangle(0, index, index + 1));
    painter.add(Shape::mesh(fan));
    painter.line(arc, Stroke::new(1.5, colour));
}

fn arrow(painter: &Painter, from: Pos2, to: Pos2, colour: Color32) {
    let (stroke, shaft) = (Stroke::new(2.0, colour), to - from);
    painter.line_segment([from, to - shaft.normalized() * shaft.length().min(6.0)], stroke);
    painter.add(arrowhead(to, shaft, stroke));
}
