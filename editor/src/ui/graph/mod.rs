//! The selected bot's states as a picture: where it is, what blocks the others, and the changes between them.

mod editing;
mod layout;
mod painting;

use egui::{Frame, Margin, Rect, ScrollArea, Sense, Ui, emath::TSTransform, vec2};
use tropism::trace::Explanation;

use super::widgets::{self, toggle};
use super::{Desk, theme};
use crate::debugger::Transitions;
use crate::session::{Edition, Timeline};
use layout::Layout;
use painting::Picture;

const MARGIN: f32 = 10.0;
/// Left to itself it shrinks no further than this, so that its words can be read.
const LEGIBLE: f32 = 0.85;

#[derive(Default)]
pub struct Graph {
    /// Whether the counts are of every bot of the kind.
    counts_all: bool,
    /// With `None`, it fits the panel's width.
    zoom: Option<f32>,
    /// The state whose arrows stand out, in place of those that the bot is in.
    picked: Option<String>,
    /// The state that was last brought into view.
    followed: Option<String>,
    transitions: Transitions,
    /// What they were counted for.
    counted: Option<(u64, bool, Edition, u64, u64)>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let session = &desk.bench.session;
    let Some((why, timeline)) = session.focus.explanation().zip(session.timeline()) else {
        return widgets::panel_body(ui, "graph", |ui| widgets::note(ui, "Select a bot to see its states."));
    };
    let mut graph = std::mem::take(desk.kept.get::<Graph>());
    let (layout, room) = (Layout::of(why), ui.available_size() - vec2(2.0 * MARGIN + 8.0, 2.0 * MARGIN + 32.0));
    let zoom = graph.zoom.unwrap_or((room.x / layout.size().x).clamp(LEGIBLE, 1.0));
    Frame::new().inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| {
        ui.horizontal(|ui| graph.header(ui, desk, zoom, (room / layout.size()).min_elem()));
    });
    graph.count(why, timeline, session.log.reloads(), session.transport.is_paused());
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::void());
    if layout.cards.is_empty() {
        widgets::note(ui, "This behaviour has no states: it always steers the same way.");
    }
    ScrollArea::both().id_salt(desk.behaviour().map(|it| it.path())).auto_shrink(false).show(ui, |ui| {
        let size = (layout.size() * zoom + vec2(2.0, 2.0) * MARGIN).max(ui.available_size());
        let (rect, ground): (Rect, _) = ui.allocate_exact_size(size, Sense::CLICK);
        graph.picked.take_if(|_| ground.clicked());
        if ui.rect_contains_pointer(rect) && ui.input(|input| input.zoom_delta()) != 1.0 {
            graph.zoom = Some((zoom * ui.input(|input| input.zoom_delta())).clamp(0.3, 1.6));
        }
        let to_screen = TSTransform::new(rect.min.to_vec2() + vec2(MARGIN, MARGIN), zoom);
        let levels = Vec::from_iter(why.decisions());
        let mut innermost =
            levels.iter().enumerate().filter(|(_, it)| !it.is_track).filter_map(|(at, it)| Some((at, it.current?)));
        if let Some((level, state)) = innermost.next_back() {
            let name = &levels[level].states[state].name;
            // It must not move while the game runs, nor under the pointer.
            let may_move = graph.followed.is_none() || session.transport.is_paused() && !ui.rect_contains_pointer(rect);
            if may_move && graph.followed.replace(name.clone()).as_ref() != Some(name) {
                ui.scroll_to_rect(to_screen * layout.node((level, state)).expand(20.0), None);
            }
        }
        Picture { levels, layout: &layout, transitions: &graph.transitions, to_screen }.show(
            ui,
            desk,
            &mut graph.picked,
        );
    });
    *desk.kept.get::<Graph>() = graph;
}

impl Graph {
    fn header(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, zoom: f32, whole: f32) {
        if ui.button("Add state…").on_hover_text("Right-click a state to add one inside it").clicked() {
            editing::add(desk, None);
        }
        widgets::divider(ui);
        ui.colored_label(theme::faint(), "Count");
        self.counts_all &= !toggle(ui, !self.counts_all, "This bot", "How often it has made each change in this run");
        self.counts_all |= toggle(ui, self.counts_all, "Its kind", "How often any bot of its kind has");
        widgets::divider(ui);
        for (text, tip, to) in
            [("Whole", "Show all of it", whole.clamp(0.3, 1.0)), ("100%", "Ctrl and the wheel also zoom", 1.0)]
        {
            if toggle(ui, self.zoom.is_some() && zoom == to, text, tip) {
                self.zoom = Some(to);
            }
        }
        let advice = "Drag between states to connect them. Right-click for more.";
        ui.add(egui::Label::new(egui::RichText::new(advice).font(theme::SMALL).color(theme::faint())).truncate());
    }

    fn count(&mut self, why: &Explanation, timeline: &Timeline, reloads: u64, is_paused: bool) {
        /// A whole kind can be thousands of bots.
        const TICKS_APART: u64 = 30;
        let end = timeline.ticks().end;
        let end = if self.counts_all && !is_paused { end - end % TICKS_APART } else { end };
        // At another tick the bot may run another version, with other states.
        let states = why.decisions().flat_map(|level| &level.states).map(|state| state.name.as_str());
        let shape = crate::platform::stable_hash(&String::from_iter(states)) ^ reloads;
        let key = (why.id, self.counts_all, timeline.edition(), end, shape);
        if self.counted.replace(key) != Some(key) {
            let own = timeline.life(why.id);
            let kin = timeline.lives().iter().filter(|(_, life)| own.is_some_and(|own| own.kind == life.kind));
            self.transitions = match self.counts_all {
                true => Transitions::of(why, kin.map(|(&id, life)| (id, life))),
                false => Transitions::of(why, own.map(|life| (why.id, life)).into_iter()),
            };
        }
    }
}
