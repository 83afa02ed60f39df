//! The strip above the transport bar: the whole of the past, and the selected bot's part in it.

mod axis;
mod controls;
mod filming;
mod lanes;
mod markers;
mod saving;
mod strip;
mod what_if_bar;

use egui::{Frame, Margin, Panel, Ui};

use super::{Desk, theme};
use crate::session::{TimeCommand, Timeline};
use crate::workbench::Command;

const BAR_HEIGHT: f32 = 32.0;

/// What the strip keeps between frames.
#[derive(Default)]
pub struct TimelineView {
    zoom: axis::Zoom,
    /// The tick at which the dragging out of a range began.
    range_anchor: Option<u64>,
    bot_filter: String,
    dialog: Option<saving::Dialog>,
    film: Option<filming::Film>,
}

/// Adds its own panel at the bottom of what is left of `ui`.
pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some(timeline) = desk.bench.session.timeline() else { return };
    let bars = if timeline.what_if().is_some() { 2.0 } else { 1.0 };
    let height = bars * BAR_HEIGHT + strip::height(desk, timeline) + 4.0;
    let frame = Frame::new().fill(theme::bar()).inner_margin(Margin::symmetric(12, 0));
    Panel::bottom("timeline").resizable(false).exact_size(height).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 0.0);
        if let Some(what_if) = timeline.what_if() {
            bar(ui, "what if", |ui| what_if_bar::show(ui, desk, timeline, what_if));
        }
        bar(ui, "controls", |ui| controls::show(ui, desk, timeline));
        strip::show(ui, desk, timeline);
    });
    saving::show(ui.ctx(), desk, timeline);
    filming::roll(ui.ctx(), desk, timeline);
}

fn bar(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), BAR_HEIGHT));
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    contents(&mut ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect).layout(layout)));
}

pub fn ask(desk: &mut Desk<'_>, command: TimeCommand) {
    desk.commands.push(Command::Time(command));
}

/// The game's seconds at a tick. In a game whose steps vary in length, it is exact at the playhead.
fn seconds(timeline: &Timeline, tick: u64) -> f64 {
    let scene = timeline.scene();
    (scene.time() + (tick as f64 - scene.tick() as f64) * f64::from(scene.dt())).max(0.0)
}

/// As in "1:05.3".
fn clock(timeline: &Timeline, tick: u64) -> String {
    // The nudge keeps a tick that is exactly on a tenth from flickering between two.
    let tenths = (seconds(timeline, tick) * 10.0 + 0.02) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}
