//! The selected bot's curves, with handles to drag and its present input on each.

use std::collections::BTreeMap;

use egui::emath::RectTransform;
use egui::{Align2, Color32, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use tropism::Query;

use super::widgets::{self, Mark, Row, number};
use super::{Desk, params, theme};
use crate::documents::curves::{self, Curve, Shape};
use crate::documents::file_stem;
use crate::documents::level::snapped;
use crate::workbench::Command;

const HEIGHT: f32 = 112.0;
/// Room at the right, to drag the last point into and to show an input that is past it.
const BEYOND: f32 = 26.0;
const MAX_QUERIES: usize = 200;

/// Formulas stay compiled between frames.
#[derive(Default)]
pub struct Queries(BTreeMap<String, Query>);

fn evaluate(desk: &mut Desk<'_>, formula: &str) -> Option<f32> {
    let (scene, queries) = (desk.bench.session.scene()?, &mut desk.kept.get::<Queries>().0);
    if queries.len() > MAX_QUERIES {
        queries.clear();
    }
    let query = queries.entry(formula.to_owned()).or_insert_with(|| Query::new(formula));
    query.evaluate(scene.world(), desk.bench.session.focus.id()?, scene.dt()).ok()?.number()
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::panel_body(ui, "curves", |ui| {
        let Some(behaviour) = desk.behaviour() else { return widgets::note(ui, "Select a bot to shape its curves.") };
        let Some(lineage) = desk.bench.documents.lineage(behaviour.path()) else {
            return widgets::note(ui, "Mend the file's errors first.");
        };
        params::destination(ui, desk, behaviour.path(), lineage.paths().count() > 1);
        let curves = curves::all(&lineage);
        for curve in &curves {
            ui.push_id((behaviour.path(), &curve.keys), |ui| card(ui, desk, behaviour.path(), curve));
        }
        let advice = match curves.is_empty() {
            true => "This behaviour has no curves. Field terms such as Around have one.",
            false => "Drag a point. Double-click to add one, and right-click one to remove it.",
        };
        widgets::note(ui, advice);
    });
}

fn card(ui: &mut Ui, desk: &mut Desk<'_>, path: &str, curve: &Curve<'_>) {
    let (names, place) = (curve.names(), curve.place());
    let (title, colour) = (names.join(" › "), desk.view.palette.colour(names.last().unwrap_or(&"")));
    let value = if place.file == path { String::new() } else { format!("↑ {}", file_stem(&place.file)) };
    let row =
        Row { name: &title, mark: Mark::Dot(colour), value, value_colour: Some(theme::faint()), ..Row::default() };
    if row.show(ui).on_hover_text("Show its line").clicked() {
        desk.view.show_place(&place);
    }
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    let (caption, _) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    if !ui.is_rect_visible(rect.union(caption)) {
        return;
    }
    ui.painter().rect_filled(rect, 4.0, theme::well());
    let Some(shape) = curve.shape(&mut |formula| evaluate(desk, formula)) else {
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Its formulas give nothing now",
            theme::SMALL,
            theme::faint(),
        );
        return;
    };
    let axes = axes(ui, &shape, rect);
    paint(ui, &axes, &shape, rect, colour);

    let input = curve.input().and_then(|(formula, words)| Some((evaluate(desk, &formula)?, words)));
    let said = input
        .as_ref()
        .map_or("no input now".to_owned(), |(x, words)| format!("{} → {}   {words}", number(*x), number(shape.at(*x))));
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("Curve {title}: {said}")));
    let said = widgets::fitted(ui.painter(), &said, theme::SMALL, theme::muted(), caption.width() - 10.0);
    widgets::put(ui.painter(), caption.left_top() + vec2(5.0, 3.0), Align2::LEFT_TOP, said);
    if let Some((x, _)) = input {
        let at = axes.to().expand(4.0).with_max_x(axes.to().right() + BEYOND).clamp(axes * pos2(x, shape.at(x)));
        ui.painter().vline(at.x, axes.to().y_range(), (1.0, theme::bright().gamma_multiply(0.35)));
        ui.painter().circle_filled(at, 3.5, theme::bright());
    }

    let edits_parents = desk.view.edits_parents;
    let file_for = |writer: &str| if edits_parents { writer } else { path }.to_owned();
    for (index, handle) in shape.handles().into_iter().enumerate() {
        let at = axes * Pos2::from(handle);
        let grip = ui.interact(
            Rect::from_center_size(at, Vec2::splat(15.0)),
            ui.scope_id().with(index),
            Sense::CLICK | Sense::DRAG,
        );
        grip.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Point {} of {title}", index + 1)));
        let is_lit = grip.hovered() || grip.dragged();
        ui.painter().circle(
            at,
            if is_lit { 5.5 } else { 4.0 },
            if is_lit { colour } else { theme::well() },
            (1.6, colour),
        );
        if is_lit {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
            let text = format!("{}, {}", number(handle[0]), number(handle[1]));
            ui.painter().text(
                rect.center_bottom() - vec2(0.0, 2.0),
                Align2::CENTER_BOTTOM,
                text,
                theme::SMALL,
                theme::bright(),
            );
        }
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged()) {
            desk.adjust(ui, curve.moved(&shape, index, tidy_point(&axes, pointer), file_for));
        } else if grip.secondary_clicked() {
            desk.commands.extend(curve.without_point(index, file_for(&place.file)).map(Command::Edit));
        }
    }
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.double_clicked()) {
        desk.commands
            .extend(curve.with_point(&shape, tidy_point(&axes, pointer), file_for(&place.file)).map(Command::Edit));
    }
}

/// From the curve's numbers to the screen. It holds still while a button is down.
fn axes(ui: &Ui, shape: &Shape, rect: Rect) -> RectTransform {
    let points: Vec<Pos2> = shape.handles().into_iter().map(Pos2::from).collect();
    let mut span = Rect::from_points(&points);
    if shape.has_tails() {
        let reach = if span.width() > 0.0 { span.width() * 1.5 } else { (span.left().abs() * 0.5).max(1.0) };
        span = Rect::from_x_y_ranges(
            points[0].x - reach * 1.5..=points[0].x + reach * 1.5,
            span.top()..=span.bottom().max(1.0),
        );
    }
    span.extend_with_y(0.0);
    span.max = span.max.max(span.min + span.size().max(Vec2::splat(1e-3)));
    let (id, is_held) =
        (ui.scope_id().with("span"), ui.input(|input| input.pointer.any_down() || input.pointer.any_released()));
    let span = ui.data(|data| data.get_temp(id)).filter(|_| is_held).unwrap_or(span);
    ui.data_mut(|data| data.insert_temp(id, span));
    let upward = Rect::from_x_y_ranges(span.x_range(), span.bottom()..=span.top());
    RectTransform::from_to(
        upward,
        Rect::from_min_max(rect.min + vec2(32.0, 11.0), rect.max - vec2(13.0 + BEYOND, 22.0)),
    )
}

/// The point under the pointer, with no more digits than a hand can aim at.
fn tidy_point(axes: &RectTransform, pointer: Pos2) -> [f32; 2] {
    let (point, size) = (axes.inverse() * pointer, axes.from().size().abs());
    [0, 1].map(|axis| snapped(point[axis], 10f32.powf((size[axis] / 15.0).log10().floor())))
}

fn paint(ui: &Ui, axes: &RectTransform, shape: &Shape, rect: Rect, colour: Color32) {
    let (painter, span, plot) = (ui.painter_at(rect), axes.from(), axes.to());
    painter.hline(plot.x_range(), (axes * Pos2::ZERO).y, (1.0, theme::line()));
    let ticks = [
        (plot.left_top() - vec2(9.0, 0.0), Align2::RIGHT_CENTER, span.min.y),
        (plot.left_bottom() - vec2(9.0, 0.0), Align2::RIGHT_CENTER, span.max.y),
        (plot.left_bottom() + vec2(0.0, 8.0), Align2::CENTER_TOP, span.min.x),
        (plot.right_bottom() + vec2(8.0, 8.0), Align2::RIGHT_TOP, span.max.x),
    ];
    for (at, anchor, value) in ticks {
        painter.text(at, anchor, number(value), egui::FontId::proportional(9.5), theme::faint());
    }
    let mut inputs: Vec<f32> = (0..=100).map(|step| span.min.x + span.width() * step as f32 / 100.0).collect();
    inputs.extend(shape.handles().iter().map(|handle| handle[0]));
    inputs.push(span.max.x + span.width() * BEYOND / plot.width());
    inputs.sort_by(f32::total_cmp);
    let line = inputs.into_iter().map(|x| axes * pos2(x, shape.at(x))).filter(|at| at.is_finite());
    painter.line(line.collect(), (1.8, colour));
}
