//! Drawing the graph's cards, states and arrows, and what a click on each does.

use std::collections::BTreeSet;

use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Pos2, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use tropism::trace::{Decision, Reason, State};

use super::editing;
use super::layout::{HEADER, Layout};
use crate::debugger::{StateIndex, Transitions, goes_by_order, own_name, reason};
use crate::documents::file_stem;
use crate::session::TimeCommand;
use crate::ui::inspector::{failed_clause, unfold};
use crate::ui::{Desk, theme, widgets};
use crate::workbench::Command;

/// Below this zoom, a state has room for its name alone.
const DETAILED: f32 = 0.7;

pub struct Picture<'a> {
    pub levels: Vec<&'a Decision>,
    pub layout: &'a Layout,
    pub transitions: &'a Transitions,
    pub to_screen: TSTransform,
}

impl Picture<'_> {
    pub fn show(&self, ui: &Ui, desk: &mut Desk<'_>, picked: &mut Option<String>) {
        (0..self.levels.len()).for_each(|level| self.card(ui, level));
        self.states().for_each(|index| self.node(ui, desk, index, picked));
        let stands_out =
            |index: &StateIndex| picked.as_ref().map_or(self.is_current(*index), |it| *it == self.state(*index).name);
        let mut edges = Vec::from_iter(self.edges().into_iter().map(|edge| (edge.iter().any(stands_out), edge)));
        edges.sort_by_key(|&(stands_out, edge)| (stands_out, self.times(edge)));
        edges.iter().for_each(|&(stands_out, edge)| self.arrow(ui, edge, stands_out));
        let mut taken = Vec::new();
        for &(stands_out, edge) in edges.iter().rev().filter(|(_, edge)| self.times(*edge) > 0) {
            self.count(ui, desk, edge, stands_out, &mut taken);
        }
    }

    fn states(&self) -> impl Iterator<Item = StateIndex> {
        self.levels.iter().enumerate().flat_map(|(at, level)| (0..level.states.len()).map(move |state| (at, state)))
    }

    fn state(&self, (level, state): StateIndex) -> &State {
        &self.levels[level].states[state]
    }

    fn is_current(&self, (level, state): StateIndex) -> bool {
        self.levels[level].current == Some(state) && self.levels[level].reason != Reason::Outside
    }

    fn times(&self, edge: [StateIndex; 2]) -> usize {
        self.transitions.0.get(&edge).map_or(0, Vec::len)
    }

    /// Whether the file says that the one follows the other.
    fn is_written(&self, [from, to]: [StateIndex; 2]) -> bool {
        self.state(from).followers.contains(&self.state(to).name)
            || self.levels[from.0].is_sequence && to.1 == from.1 + 1
    }

    fn edges(&self) -> BTreeSet<[StateIndex; 2]> {
        let beside = |from: StateIndex| (0..self.levels[from.0].states.len()).map(move |to| [from, (from.0, to)]);
        let written = self.states().flat_map(beside).filter(|&edge| self.is_written(edge));
        written.chain(self.transitions.0.keys().copied()).collect()
    }

    /// Text is laid out afresh for each size, so there are few.
    fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.to_screen.scaling).round().max(8.0))
    }

    fn card(&self, ui: &Ui, at: usize) {
        let (card, level, painter) = (&self.layout.cards[at], self.levels[at], ui.painter());
        let (rect, is_active) = (self.to_screen * card.rect, level.reason != Reason::Outside);
        let edge = if is_active { theme::faint() } else { theme::line() };
        if let Some(owner) = card.owner {
            let from = self.to_screen * self.layout.node(owner).right_center();
            let to = egui::pos2(rect.left(), from.y.max(rect.top() + HEADER * self.to_screen.scaling / 2.0));
            let bend = vec2((to.x - from.x) * 0.8, 0.0);
            painter.add(curve(
                [from, from + bend, to - bend, to],
                Stroke::new(1.2, if is_active { edge } else { theme::wall() }),
            ));
        }
        painter.rect(rect, 6.0, theme::panel(), Stroke::new(1.0, edge), StrokeKind::Inside);
        let mut title = match () {
            _ if level.is_sequence => "steps",
            _ if level.is_random => "drawn by weight",
            _ if goes_by_order(level) => "first allowed",
            _ => "heaviest",
        }
        .to_owned();
        let outer = card.owner.map(|owner| self.state(owner));
        if level.is_track && outer.is_none_or(|outer| outer.name != level.name) {
            title = format!("track {}, {title}", level.name.rsplit('.').next().unwrap_or_default());
        }
        let file = &level.states[0].place.file;
        if outer.is_some_and(|outer| outer.place.file != *file) {
            title += &format!(", from {}", file_stem(file.trim_start_matches(tropism_text::LIBRARY)));
        }
        if self.to_screen.scaling >= DETAILED {
            let title = widgets::fitted(painter, &title, self.font(11.0), theme::muted(), rect.width() - 14.0);
            widgets::put(
                painter,
                self.to_screen * (card.rect.min + vec2(8.0, HEADER / 2.0)),
                Align2::LEFT_CENTER,
                title,
            );
        }
    }

    /// What keeps the bot out of a state, or else its weight. With whether it is blocked.
    fn standing(&self, index: StateIndex) -> (String, bool) {
        let (level, state) = (self.levels[index.0], self.state(index));
        let weight = (!goes_by_order(level) && !state.only_follows)
            .then(|| format!("weighs {}", widgets::steady(state.live_weight)));
        match failed_clause(&state.conditions) {
            _ if level.reason == Reason::Outside => (String::new(), false),
            _ if self.is_current(index) => {
                let now = if level.reason == Reason::Forced {
                    "forced".to_owned()
                } else {
                    format!("{:.1} s", level.time_in_state)
                };
                (weight.map_or(now.clone(), |weight| format!("{now}, {weight}")), false)
            }
            Some(needs) => (needs, true),
            None if state.cooldown > 0.0 => (format!("cooling for {:.1} s", state.cooldown), true),
            None if state.is_claim_full => ("its claim is taken".to_owned(), true),
            None if state.only_follows => ("only follows".to_owned(), false),
            None => (weight.unwrap_or_else(|| if level.is_sequence { "" } else { "allowed" }.to_owned()), false),
        }
    }

    fn node(&self, ui: &Ui, desk: &mut Desk<'_>, index: StateIndex, picked: &mut Option<String>) {
        let (level, state, rect) = (self.levels[index.0], self.state(index), self.to_screen * self.layout.node(index));
        let response = ui.interact(rect, ui.scope_id().with(&state.name), Sense::click_and_drag());
        let ((standing, is_blocked), is_current) = (self.standing(index), self.is_current(index));
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(standing.clone()),
            ..WidgetInfo::selected(Role::Button, true, is_current, format!("State {}", state.name))
        });
        let (painter, colour, is_picked) =
            (ui.painter(), desk.view.palette.colour(&state.name), picked.as_ref() == Some(&state.name));
        let fill = if response.hovered() { theme::hover() } else { theme::raised() };
        let (fill, edge) = match is_current {
            true => (fill.lerp_to_gamma(colour, 0.25), Stroke::new(2.0, colour)),
            false => (fill, Stroke::new(1.0, if is_picked { theme::bright() } else { theme::line() })),
        };
        painter.rect(rect, 5.0, fill, edge, StrokeKind::Inside);
        let heaviest = level.states.iter().map(|it| it.live_weight).fold(1e-6, f32::max);
        if !goes_by_order(level) && level.reason != Reason::Outside {
            let track = Rect::from_min_max(rect.left_bottom() + vec2(5.0, -4.0), rect.right_bottom() - vec2(5.0, 2.0));
            widgets::paint_bar(painter, track, [0.0, state.live_weight / heaviest], colour);
        }
        let is_dim = is_blocked || level.reason == Reason::Outside;
        let ink = if is_current {
            theme::bright()
        } else if is_dim {
            theme::muted()
        } else {
            theme::text()
        };
        let has_two_lines = !standing.is_empty() && self.to_screen.scaling >= DETAILED;
        let line = |text: &str, size, ink, height: f32| {
            let text = widgets::fitted(painter, text, self.font(size), ink, rect.width() - 12.0);
            widgets::put(painter, rect.left_top() + vec2(7.0, rect.height() * height), Align2::LEFT_CENTER, text);
        };
        line(own_name(level, state), 13.0, ink, if has_two_lines { 0.28 } else { 0.5 });
        if has_two_lines {
            line(&standing, 10.5, if is_blocked { theme::warning() } else { theme::muted() }, 0.67);
        }

        if response.double_clicked() {
            desk.view.show_place(&state.place);
        } else if response.clicked() {
            *picked = (!is_picked).then(|| state.name.clone());
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
        {
            let front = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, response.id));
            front.line_segment([rect.center(), pointer], (2.0, theme::accent()));
            let is_under =
                |to: &usize| *to != index.1 && (self.to_screen * self.layout.node((index.0, *to))).contains(pointer);
            if let Some(to) = (0..level.states.len()).find(is_under).filter(|_| response.drag_stopped()) {
                editing::connect(desk, level, state, &level.states[to]);
            }
        }
        response.context_menu(|ui| editing::menu(ui, desk, level, state));
        response.on_hover_ui(|ui| {
            ui.strong(&state.name);
            is_current.then(|| ui.label(reason(level)));
            let weight = crate::debugger::has_weight(state).then_some(&state.formula);
            state.conditions.iter().chain(weight).chain(&state.until).for_each(|formula| unfold(ui, formula, 0));
        });
    }

    fn points(&self, edge: [StateIndex; 2]) -> [Pos2; 4] {
        self.layout.arrow(edge).map(|point| self.to_screen * point)
    }

    /// One that has been written but never taken is dashed.
    fn arrow(&self, ui: &Ui, edge: [StateIndex; 2], stands_out: bool) {
        let (points, times) = (self.points(edge), self.times(edge));
        let colour = if stands_out && times > 0 {
            theme::accent()
        } else if stands_out {
            theme::text()
        } else {
            theme::wall()
        };
        let stroke = Stroke::new(1.2 + (times as f32 + 1.0).log10().min(1.5), colour);
        if times == 0 {
            ui.painter().extend(Shape::dashed_line(&curve(points, stroke).flatten(Some(0.3)), stroke, 3.0, 2.5));
        } else {
            ui.painter().add(curve(points, stroke));
        }
        let back = (points[2] - points[3]).normalized() * 6.0 * self.to_screen.scaling;
        let head = vec![points[3], points[3] + back + back.rot90() * 0.6, points[3] + back - back.rot90() * 0.6];
        ui.painter().add(Shape::convex_polygon(head, colour, Stroke::NONE));
    }

    /// It slides along its arrow to keep clear of those that are `taken`, and is left out if it cannot.
    fn count(&self, ui: &Ui, desk: &mut Desk<'_>, edge: [StateIndex; 2], stands_out: bool, taken: &mut Vec<Rect>) {
        let (times, arrow) = (self.times(edge), curve(self.points(edge), Stroke::NONE));
        let ink = if stands_out { theme::accent() } else { theme::muted() };
        let text = ui.painter().layout_no_wrap(times.to_string(), self.font(10.5), ink);
        let size = vec2(text.size().x + 8.0, 13.0 * self.to_screen.scaling);
        let aside = if edge[1].1 == edge[0].1 + 1 { vec2(6.0 + size.x / 2.0, 0.0) } else { vec2(0.0, 0.0) };
        let mut places = [0.5, 0.4, 0.6, 0.3, 0.7]
            .into_iter()
            .map(|along| Rect::from_center_size(arrow.sample(along) + aside, size));
        let Some(rect) = places.find(|place| !taken.iter().any(|other| other.intersects(*place))) else { return };
        taken.push(rect);
        let [from, to] = edge.map(|index| &self.state(index).name);
        let label = format!("{from} to {to}, {times} {}", if times == 1 { "time" } else { "times" });
        let response = ui.interact(rect.expand(2.0), ui.scope_id().with(edge), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Link, true, &label));
        ui.painter().rect(
            rect,
            6.0,
            if response.hovered() { theme::hover() } else { theme::well() },
            (1.0, ink.gamma_multiply(0.5)),
            StrokeKind::Inside,
        );
        widgets::put(ui.painter(), rect.center(), Align2::CENTER_CENTER, text);
        let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        if response.on_hover_text(format!("{label}. Click to go to the last, and again for the one before.")).clicked()
        {
            let last = self.transitions.last(edge, desk.bench.session.timeline().map_or(0, |it| it.tick()));
            desk.commands.extend(last.map(|(tick, bot)| Command::Time(TimeCommand::Visit { tick, bot })));
        }
    }
}

fn curve(points: [Pos2; 4], stroke: Stroke) -> CubicBezierShape {
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke)
}
