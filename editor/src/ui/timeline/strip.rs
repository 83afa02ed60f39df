//! The ruler, the lanes under it and the playhead, and what the pointer does to them.

use std::ops::Range;

use egui::{
    Align2, Painter, PointerButton, Rangef, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::axis::Axis;
use super::{ask, clock, lanes, markers, seconds};
use crate::session::{Life, TimeCommand, Timeline};
use crate::ui::{Desk, theme, widgets};

const LABEL_WIDTH: f32 = 58.0;
const RULER: f32 = 17.0;
const MARKERS: f32 = 15.0;
const STATES: f32 = 19.0;
const ACTIONS: f32 = 12.0;
/// The ruler's figures are at least this many points apart.
const FIGURE_GAP: f32 = 76.0;

/// The selected bot's life, if it has had tracks or orders.
fn with_asides<'t>(desk: &Desk<'_>, timeline: &'t Timeline) -> Option<&'t Life> {
    timeline.life(desk.bench.session.focus.id()?).filter(|life| life.asides().next().is_some())
}

pub fn height(desk: &Desk<'_>, timeline: &Timeline) -> f32 {
    let asides = with_asides(desk, timeline).map_or(0.0, |_| STATES);
    RULER + MARKERS + asides + (STATES + ACTIONS) * if timeline.what_if().is_some() { 2.0 } else { 1.0 }
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline) {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height(desk, timeline)));
    let rect = whole.with_min_x(whole.left() + LABEL_WIDTH);
    let response = ui.interact(rect, ui.scope_id().with("strip"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let may_grow = timeline.kind() != crate::session::SessionKind::Recording;
    let axis = desk.kept.get::<super::TimelineView>().zoom.axis(
        &timeline.extent(),
        may_grow,
        timeline.tick(),
        rect.x_range().shrink(6.0),
    );

    let painter = ui.painter_at(rect);
    let mut top = rect.top() + RULER;
    let mut lane = |name: &str, height: f32| {
        let rows = Rangef::new(top, top + height);
        top += height;
        ui.painter().text(pos2(whole.left(), rows.center()), Align2::LEFT_CENTER, name, theme::SMALL, theme::faint());
        rows
    };
    let marker_rows = lane("Events", MARKERS);
    let id = desk.bench.session.focus.id();
    let (own, rows) = (id.and_then(|id| timeline.life(id)), [lane("State", STATES), lane("Actions", ACTIONS)]);
    let asides = with_asides(desk, timeline).map(|life| (life, lane("Also", STATES)));
    let others = id.map(|id| timeline.other_lives_of(id)).unwrap_or_default();
    let mut lives: Vec<_> = others.into_iter().map(|life| (Some(life), timeline.ticks(), rows, true)).collect();
    lives.push((own, timeline.ticks(), rows, false));
    if let Some(what_if) = timeline.what_if() {
        let rows = [lane("Before", STATES), lane("", ACTIONS)];
        lives.push((id.and_then(|id| what_if.old_life(id)), what_if.ticks(), rows, false));
    }
    backdrop(&painter, &axis, rect, timeline);
    ruler(&painter, &axis, rect, timeline);
    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let mut tips = Vec::new();
    for (life, ticks, [state_rows, action_rows], is_other) in lives {
        let Some(life) = life else { continue };
        let lane = lanes::Lane { painter: &painter, axis, palette: &desk.view.palette, life, ticks, is_other };
        tips.extend(
            lane.states(state_rows, pointer).map(|(name, ticks)| format!("{name}, {}", stretch(timeline, &ticks))),
        );
        tips.extend(lane.actions(action_rows, pointer));
    }
    if let Some((life, rows)) = asides {
        let lane = lanes::Lane {
            painter: &painter,
            axis,
            palette: &desk.view.palette,
            life,
            ticks: timeline.ticks(),
            is_other: false,
        };
        tips.extend(lane.asides(rows, pointer).map(|(text, ticks)| format!("{text}, {}", stretch(timeline, &ticks))));
    }
    if id.is_none() {
        let at = pos2(axis.screen.min, marker_rows.max + STATES / 2.0);
        painter.text(
            at,
            Align2::LEFT_CENTER,
            "Select a bot to see its states and actions",
            theme::SMALL,
            theme::faint(),
        );
    }
    gaps(&painter, &axis, Rangef::new(marker_rows.min, rect.bottom()), timeline);
    let all: Vec<_> = timeline.markers().into_iter().chain(desk.bench.debugger.markers()).collect();
    let pointed = markers::paint(&painter, &axis, marker_rows, &all, id, pointer);
    tips.extend(markers::describe(timeline, &pointed));
    playhead(&painter, rect, axis.x(timeline.tick()));

    match pointed.first().filter(|_| response.clicked()) {
        Some(marker) => ask(desk, markers::visit(marker)),
        None => navigate(ui, &response, desk, &axis, timeline),
    }
    if let Some(at) = pointer {
        painter.vline(at.x, rect.y_range(), (1.0, theme::muted().gamma_multiply(0.5)));
        let tick = axis.tick(at.x).min(timeline.extent().end);
        response.on_hover_ui_at_pointer(|ui| {
            ui.label(format!("{}  ·  tick {tick}", clock(timeline, tick)));
            tips.iter().for_each(|tip| _ = ui.label(widgets::prose(tip, theme::bright())));
            let hint = "Drag to scrub, Shift-drag to pick a range, wheel to zoom";
            ui.label(egui::RichText::new(hint).font(theme::SMALL).color(theme::faint()));
        });
    }
}

fn stretch(timeline: &Timeline, ticks: &Range<u64>) -> String {
    format!("{:.1} s from tick {}", seconds(timeline, ticks.end) - seconds(timeline, ticks.start), ticks.start)
}

fn navigate(ui: &Ui, response: &Response, desk: &mut Desk<'_>, axis: &Axis, timeline: &Timeline) {
    if let Some(at) = response.hover_pos() {
        let (zoom, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
        let dragged = if response.dragged_by(PointerButton::Middle) { response.drag_delta().x } else { 0.0 };
        let (factor, pan) = (zoom * (scroll.y * 0.004).exp(), scroll.x + dragged);
        if (factor, pan) != (1.0, 0.0) {
            desk.kept.get::<super::TimelineView>().zoom.adjust(axis, at.x, factor, pan);
        }
    }
    let anchor = desk.kept.get::<super::TimelineView>().range_anchor.take();
    let Some(tick) = response.interact_pointer_pos().map(|at| axis.tick(at.x).min(timeline.extent().end)) else {
        return;
    };
    let (is_primary, is_secondary, is_shifted, origin) = ui.input(|input| {
        (
            input.pointer.primary_down(),
            input.pointer.secondary_down(),
            input.modifiers.shift,
            input.pointer.press_origin(),
        )
    });
    if anchor.is_some() || is_secondary || is_shifted && is_primary {
        let anchor = anchor.or(origin.map(|at| axis.tick(at.x))).unwrap_or(tick);
        desk.kept.get::<super::TimelineView>().range_anchor = (is_primary || is_secondary).then_some(anchor);
        ask(desk, TimeCommand::SetRange((anchor != tick).then(|| anchor.min(tick)..anchor.max(tick))));
    } else if (is_primary || response.clicked())
        && (tick != timeline.tick() || !desk.bench.session.transport.is_paused())
    {
        ask(desk, TimeCommand::Seek(tick));
    }
}

/// What is held, what a what-if has rewritten, and the picked range.
fn backdrop(painter: &Painter, axis: &Axis, rect: Rect, timeline: &Timeline) {
    let lanes = Rangef::new(rect.top() + RULER, rect.bottom());
    let fill = |ticks: &Range<u64>, rows: Rangef, colour| {
        axis.span(ticks)
            .into_iter()
            .for_each(|span| _ = painter.rect_filled(Rect::from_x_y_ranges(span, rows), 0.0, colour));
    };
    painter.rect_filled(Rect::from_x_y_ranges(rect.x_range(), lanes), 4.0, theme::void());
    fill(&timeline.ticks(), lanes, theme::raised().gamma_multiply(0.75));
    if let Some(what_if) = timeline.what_if() {
        fill(&(what_if.ticks().start..timeline.ticks().end), lanes, theme::warning().gamma_multiply(0.1));
    }
    if let Some((range, span)) = timeline.range().and_then(|range| Some((range.clone(), axis.span(&range)?))) {
        fill(&range, rect.y_range(), theme::accent().gamma_multiply(0.16));
        for tick in [range.start, range.end] {
            painter.vline(axis.x(tick), rect.y_range(), (1.0, theme::accent()));
        }
        painter.hline(span, rect.top() + 1.0, (2.0, theme::accent()));
    }
}

fn gaps(painter: &Painter, axis: &Axis, lanes: Rangef, timeline: &Timeline) {
    for gap in timeline.gaps().iter().filter_map(|gap| axis.span(gap)) {
        let area = Rect::from_x_y_ranges(gap.expand(0.5), lanes);
        painter.rect_filled(area, 0.0, theme::void());
        if gap.span() > 80.0 {
            painter.text(area.center(), Align2::CENTER_CENTER, "not recorded", theme::SMALL, theme::faint());
        }
    }
}

fn ruler(painter: &Painter, axis: &Axis, rect: Rect, timeline: &Timeline) {
    const STEPS: [f64; 13] = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0];
    let dt = f64::from(timeline.scene().dt());
    let (start, length) = (timeline.scene().time() + (axis.start - timeline.tick() as f64) * dt, axis.length * dt);
    let least = length * f64::from(FIGURE_GAP / axis.screen.span().max(1.0));
    let step = STEPS.into_iter().find(|&step| step >= least).unwrap_or((least / 600.0).ceil() * 600.0);
    for count in (start / step - 0.01).ceil() as u64..=((start + length) / step) as u64 {
        let time = count as f64 * step;
        let x = axis.screen.min + axis.screen.span() * ((time - start) / length) as f32;
        let tenths = (time * 10.0).round() as u64;
        let mut figure = format!("{}:{:02}", tenths / 600, tenths / 10 % 60);
        figure.extend((step < 1.0).then(|| format!(".{}", tenths % 10)));
        painter.vline(x, rect.top() + 5.0..=rect.top() + RULER, (1.0, theme::wall()));
        if x + 36.0 < rect.right() {
            painter.text(pos2(x + 5.0, rect.top() + 9.0), Align2::LEFT_CENTER, figure, theme::SMALL, theme::faint());
        }
    }
}

fn playhead(painter: &Painter, rect: Rect, x: f32) {
    painter.vline(x, rect.y_range(), (3.5, theme::void().gamma_multiply(0.6)));
    painter.vline(x, rect.y_range(), (1.5, theme::bright()));
    let corners = [(-5.0, 2.0), (5.0, 2.0), (5.0, 8.0), (0.0, 13.0), (-5.0, 8.0)];
    let handle = corners.map(|(right, down)| pos2(x + right, rect.top() + down)).to_vec();
    painter.add(Shape::convex_polygon(handle, theme::bright(), Stroke::NONE));
}
