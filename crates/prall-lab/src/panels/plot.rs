//! Energy and momentum over time.

use std::collections::VecDeque;

use egui::{Align2, Color32, FontId, Pos2, Rect, RichText, Sense, Stroke, StrokeKind, Ui, lerp, vec2};
use prall_scene::SceneDimension;

use crate::field::own_colour;
use crate::model::Sample;
use crate::session::Session;
use crate::theme::{self, number};

struct Curve {
    name: String,
    colour: Color32,
    /// One for each sample.
    values: Vec<f64>,
}

pub fn plots<D: SceneDimension>(ui: &mut Ui, session: &Session<D>) {
    let experiment = &session.experiment;
    let samples = &experiment.records[session.focus()].samples;
    let curve = |name: &str, colour, value: &dyn Fn(&Sample) -> f64| Curve {
        name: name.to_owned(),
        colour,
        values: samples.iter().map(value).collect(),
    };
    let (mut energy, mut momentum) = (Vec::new(), Vec::new());
    for (side, (id, ..)) in samples.back().and_then(|last| last.pair).into_iter().flatten().enumerate() {
        let (name, colour) = (experiment.name(id), own_colour(experiment, id));
        energy.push(curve(name, colour, &|sample| sample.pair.map_or(0.0, |pair| pair[side].1)));
        momentum.push(curve(&format!("{name} x"), colour, &|sample| {
            sample.pair.map_or(0.0, |pair| pair[side].2.x)
        }));
    }
    energy.push(curve("total", theme::INK, &|sample| sample.energy));
    let axes = [("total x", theme::INK), ("total y", theme::KINEMATIC), ("total z", theme::SPHERE)];
    for (axis, (name, colour)) in axes.into_iter().enumerate().take(D::AXES) {
        let total = curve(name, colour, &|sample| sample.momentum[axis]);
        if axis == 0 || total.values.iter().any(|&value| value != 0.0) {
            momentum.push(total);
        }
    }
    ui.add_space(4.0);
    ui.columns_const(|[left, right]| {
        plot(left, "Energy", samples, &energy);
        plot(right, "Momentum", samples, &momentum);
    });
}

fn plot(ui: &mut Ui, title: &str, samples: &VecDeque<Sample>, curves: &[Curve]) {
    let (Some(first), Some(last)) = (samples.front(), samples.back()) else { return };
    ui.heading(title);
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for curve in curves {
            let text = format!("{} {}", curve.name, number(curve.values[samples.len() - 1]));
            ui.label(RichText::new(text).color(curve.colour.lerp_to_gamma(Color32::BLACK, 0.25)));
        }
    });
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    let frame = Rect::from_min_max(response.rect.min + vec2(44.0, 2.0), response.rect.max - vec2(6.0, 18.0));
    painter.rect(frame, 2.0, theme::PAPER, Stroke::new(1.0, theme::RULE), StrokeKind::Outside);

    // Zero is always in view, or round-off in a constant would fill the plot.
    let values = curves.iter().flat_map(|curve| &curve.values);
    let (least, most) =
        values.fold((0.0_f64, 0.0_f64), |(least, most), &value| (least.min(value), most.max(value)));
    let span = if most > least { most - least } else { 1.0 };
    let duration = (last.time - first.time).max(1.0);
    let inner = frame.shrink2(vec2(0.0, 10.0));
    let height = |value: f64| lerp(inner.bottom()..=inner.top(), ((value - least) / span) as f32);
    let across = |time: f64| lerp(inner.x_range(), ((time - first.time) / duration) as f32);
    let text =
        |at, anchor, text: String| painter.text(at, anchor, text, FontId::proportional(11.5), theme::FAINT);

    let tick = tick(span);
    for index in (least / tick).ceil() as i64..=(most / tick).floor() as i64 {
        let (value, width) = (index as f64 * tick, if index == 0 { 1.6 } else { 0.7 });
        painter.hline(frame.x_range(), height(value), Stroke::new(width, theme::RULE));
        text(Pos2::new(frame.left() - 4.0, height(value)), Align2::RIGHT_CENTER, number(value));
    }
    let below = vec2(0.0, 3.0);
    text(frame.left_bottom() + below, Align2::LEFT_TOP, number(first.time));
    text(frame.center_bottom() + below, Align2::CENTER_TOP, "time".to_owned());
    text(frame.right_bottom() + below, Align2::RIGHT_TOP, number(first.time + duration));

    for curve in curves {
        let points = samples.iter().zip(&curve.values);
        let points: Vec<_> =
            points.map(|(sample, &value)| Pos2::new(across(sample.time), height(value))).collect();
        painter.circle_filled(points[points.len() - 1], 2.8, curve.colour);
        painter.line(points, Stroke::new(1.6, curve.colour));
    }
}

/// 1, 2 or 5 times a power of ten, which divides `span` into two to five parts.
fn tick(span: f64) -> f64 {
    let decade = 10_f64.powf((span / 5.0).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|tick| span / tick <= 5.0)
        .unwrap_or(10.0 * decade)
}
