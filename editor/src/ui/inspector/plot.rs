//! Weights or term strengths over the last few seconds, with ramps, decisions and actions.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use tropism::trace::{Decision, Explanation};

use crate::debugger::goes_by_order;
use crate::session::{History, Moment, Series, SeriesKind};
use crate::ui::view::View;
use crate::ui::widgets::{self, Mark, Row, number, steady};
use crate::ui::{Desk, theme};

const AXIS: FontId = FontId::monospace(9.0);
/// Bars keep their scale for this many seconds after a peak, so that they do not jitter.
pub const BAR_MEMORY: f64 = 2.0;
/// The plot starts this many seconds wide, and takes in more as the history grows.
const SHORTEST_SPAN: f64 = 4.0;
/// Decisions closer together than this many points would only blur into a band.
const CLOSEST_TICKS: f32 = 3.0;

/// Ramps are on the plot unless they are taken off, and other values and memories if they are put on.
pub fn is_plotted(view: &View, why: &Explanation, name: &str) -> bool {
    let is_ramp = || why.values.iter().any(|it| it.name == name && it.text.starts_with("ramp("));
    view.plotted.get(name).copied().unwrap_or_else(is_ramp)
}

/// A round number just above everything of this kind in the last `seconds`.
pub fn top(history: &History, kind: SeriesKind, seconds: f64) -> f32 {
    let start = history.moments.back().map_or(0.0, |last| last.time - seconds);
    let points = history.series.iter().filter(|series| series.kind == kind).flat_map(|series| &series.points);
    round_up(points.filter(|point| point.0 >= start).map(|point| point.1.abs()).fold(0.0, f32::max))
}

fn peak(series: &Series) -> f32 {
    series.points.iter().map(|point| point.1.abs()).fold(0.0, f32::max)
}

fn round_up(peak: f32) -> f32 {
    if peak < 1e-6 {
        return 1.0;
    }
    let unit = 10f32.powf(peak.log10().floor());
    let steps = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0].into_iter().map(|step| step * unit);
    steps.into_iter().find(|top| top * 1.001 >= peak).unwrap_or(10.0 * unit)
}

struct Axes {
    rect: Rect,
    now: f64,
    /// Seconds from the left edge to the right.
    span: f64,
}

impl Axes {
    fn x(&self, time: f64) -> f32 {
        self.rect.right() - ((self.now - time) / self.span) as f32 * self.rect.width()
    }

    /// A series as lines, broken wherever the bot did not have it.
    fn lines(&self, series: &Series, [bottom, top]: [f32; 2], dt: f64) -> Vec<Vec<Pos2>> {
        let mut lines: Vec<Vec<Pos2>> = Vec::new();
        let mut before = f64::NEG_INFINITY;
        for &(time, value) in &series.points {
            let share = ((value - bottom) / (top - bottom)).clamp(0.0, 1.0);
            let at = pos2(self.x(time), self.rect.bottom() - share * self.rect.height());
            match lines.last_mut().filter(|_| time - before < dt * 1.5) {
                Some(line) if line.last().is_some_and(|last| last.distance(at) < 1.5) => {}
                Some(line) => line.push(at),
                None => lines.push(vec![at]),
            }
            before = time;
        }
        lines
    }
}

pub fn show(ui: &mut Ui, desk: &Desk<'_>, why: &Explanation, kind: SeriesKind) {
    let Some(scene) = desk.bench.session.scene() else { return };
    let (history, dt) = (desk.bench.session.focus.history(), f64::from(scene.dt()));
    let (outer, response) = ui.allocate_exact_size(vec2(ui.available_width(), 144.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Plot over time"));
    let well = outer.shrink2(vec2(5.0, 0.0));
    let painter = ui.painter_at(well);
    painter.rect_filled(well, 5.0, theme::well());
    let inside = Rect::from_min_max(well.min + vec2(32.0, 10.0), well.max - vec2(8.0, 33.0));
    let recorded = history.moments.front().map_or(0.0, |first| scene.time() - first.time);
    let span = recorded.clamp(SHORTEST_SPAN, History::SECONDS);
    let (axes, top) = (Axes { rect: inside, now: scene.time(), span }, top(history, kind, span));
    let unweighted = why.decision.as_ref().filter(|decision| goes_by_order(decision));
    match unweighted {
        Some(decision) => lanes(&painter, desk, &axes, decision, dt),
        None => grid(&painter, inside, top),
    }
    bands(&painter, desk, &axes, history, dt);

    let is_value_shown = |series: &Series| series.kind == SeriesKind::Value && is_plotted(desk.view, why, &series.name);
    let mut key = pos2(inside.right(), well.bottom() - 8.0);
    for series in history.series.iter().filter(|series| is_value_shown(series)) {
        let top = round_up(peak(series).max(1.0));
        let bottom = if series.points.iter().any(|point| point.1 < 0.0) { -top } else { 0.0 };
        let is_first = key.x == inside.right();
        let colour = if is_first { theme::text() } else { desk.view.palette.colour(&series.name) };
        for line in axes.lines(series, [bottom, top], dt) {
            painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, colour), 3.0, 3.0));
        }
        let text = format!("- - {} {} to {}", series.name, number(bottom), number(top));
        let text = widgets::fitted(&painter, &text, FontId::proportional(10.0), colour, key.x - inside.left() - 36.0);
        key.x = widgets::put(&painter, key, Align2::RIGHT_CENTER, text).left() - 8.0;
    }
    if key.x == inside.right() {
        painter.text(key, Align2::RIGHT_CENTER, "now", AXIS, theme::faint());
    }
    painter.text(pos2(inside.left(), key.y), Align2::LEFT_CENTER, format!("-{span:.0} s"), AXIS, theme::faint());
    for series in history.series.iter().filter(|series| series.kind == kind && unweighted.is_none()) {
        let width = if desk.view.highlight.as_ref() == Some(&series.name) { 2.6 } else { 1.5 };
        for line in axes.lines(series, [0.0, top], dt) {
            painter.line(line, Stroke::new(width, desk.view.palette.colour(&series.name)));
        }
    }
    let nearest = |x: f32| history.moments.iter().min_by_key(|moment| ((axes.x(moment.time) - x).abs() * 16.0) as u32);
    if let Some(moment) = response.hover_pos().and_then(|pointer| nearest(pointer.x)) {
        painter.vline(axes.x(moment.time), inside.y_range(), (1.0, theme::muted()));
        let shown = history.series.iter().filter(|series| series.kind == kind || is_value_shown(series));
        response.on_hover_ui_at_pointer(|ui| readout(ui, desk, moment, shown));
    }
}

fn grid(painter: &Painter, inside: Rect, top: f32) {
    for share in [0.0, 0.5, 1.0] {
        let y = inside.bottom() - share * inside.height();
        painter.hline(inside.x_range(), y, (1.0, theme::line().gamma_multiply(0.7)));
        painter.text(pos2(inside.left() - 4.0, y), Align2::RIGHT_CENTER, number(top * share), AXIS, theme::faint());
    }
}

/// For states with no weights, a lane each: pale while its `when` holds, and solid while the bot is in it.
fn lanes(painter: &Painter, desk: &Desk<'_>, axes: &Axes, decision: &Decision, dt: f64) {
    let history = desk.bench.session.focus.history();
    let height = axes.rect.height() / decision.states.len() as f32;
    for (row, state) in decision.states.iter().enumerate() {
        let (top, colour) = (axes.rect.top() + row as f32 * height, desk.view.palette.colour(&state.name));
        let lane = egui::Rangef::new(top, top + (height - 2.0).max(1.0));
        let fill = |spans: Vec<(f64, bool)>, colour: Color32| {
            for spell in spans.chunk_by(|a, b| a.1 == b.1).filter(|spell| spell[0].1) {
                let across = axes.x(spell[0].0)..=axes.x(spell[spell.len() - 1].0 + dt);
                painter.rect_filled(Rect::from_x_y_ranges(across, lane), 1.0, colour);
            }
        };
        painter.circle_filled(pos2(axes.rect.left() - 12.0, lane.center()), (height / 3.0).min(3.5), colour);
        let allowed = history.series.iter().filter(|it| it.kind == SeriesKind::StateWeight && it.name == state.name);
        fill(
            allowed.flat_map(|it| &it.points).map(|&(time, weight)| (time, weight > 0.0)).collect(),
            colour.gamma_multiply(0.16),
        );
        fill(
            history.moments.iter().map(|it| (it.time, it.state.as_ref() == Some(&state.name))).collect(),
            colour.gamma_multiply(0.85),
        );
    }
}

/// Under the plot: a tick for each decision, a band for each state, and a dot for each action.
fn bands(painter: &Painter, desk: &Desk<'_>, axes: &Axes, history: &History, dt: f64) {
    let moments: Vec<&Moment> = history.moments.iter().collect();
    let y = axes.rect.bottom() + 9.0;
    for spell in moments.chunk_by(|a, b| a.state == b.state) {
        let Some(state) = &spell[0].state else { continue };
        let (across, colour) =
            (axes.x(spell[0].time)..=axes.x(spell[spell.len() - 1].time + dt), desk.view.palette.colour(state));
        painter.rect_filled(Rect::from_x_y_ranges(across, y..=y + 6.0), 0.0, colour);
    }
    let decisions: Vec<f32> =
        moments.iter().filter(|moment| moment.decided).map(|moment| axes.x(moment.time)).collect();
    for pair in decisions.chunk_by(|a, b| b - a < CLOSEST_TICKS) {
        painter.vline(pair[0], y - 6.0..=y - 1.0, (1.0, theme::muted()));
    }
    for moment in moments.iter().filter(|moment| !moment.fired.is_empty()) {
        painter.circle(pos2(axes.x(moment.time), y + 3.0), 2.5, theme::bright(), (1.0, theme::well()));
    }
}

fn readout<'a>(ui: &mut Ui, desk: &Desk<'_>, moment: &Moment, shown: impl Iterator<Item = &'a Series>) {
    ui.set_width(180.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let events = moment.decided.then_some("decided").into_iter().chain(moment.fired.iter().map(String::as_str));
    widgets::note(ui, &format!("{:.2} s  {}", moment.time, events.collect::<Vec<_>>().join(", ")));
    for series in shown {
        if let Some(&(_, value)) = series.points.iter().find(|point| point.0 == moment.time) {
            let (name, mark) = (&*series.name, Mark::Dot(desk.view.palette.colour(&series.name)));
            let is_selected = series.kind == SeriesKind::StateWeight && moment.state.as_deref() == Some(name);
            Row { name, mark, value: steady(value), is_selected, ..Row::default() }.show(ui);
        }
    }
}
