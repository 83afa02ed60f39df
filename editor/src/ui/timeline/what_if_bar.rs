//! What is being tried, what came of it, and the choice to keep it.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::{ask, clock};
use crate::session::{TimeCommand, Timeline, WhatIf};
use crate::ui::widgets::divider;
use crate::ui::{Desk, theme};

const GAME_LIMIT: &str =
    "The game's physics is not run again: bodies go where they went, and this shows only where decisions would differ.";

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline, what_if: &WhatIf) {
    let backing = ui.max_rect().expand2(egui::vec2(12.0, 0.0));
    ui.painter().with_clip_rect(backing).rect_filled(backing, 0.0, theme::bar().lerp_to_gamma(theme::warning(), 0.12));
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.label(RichText::new("What if").font(theme::strong(ui.ctx(), 12.5)).color(theme::warning()));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.button("Drop").on_hover_text("Go back to the old future, and put the files back as they were").clicked() {
            desk.commands.push(crate::workbench::Command::DropWhatIf);
        }
        let keep = Button::new(RichText::new("Keep").color(theme::floor())).fill(theme::accent());
        let tip = match timeline.is_of_game() {
            true => "Leave the files changed. The recording stays what it was",
            false => "Leave the files changed, and carry on in the new future",
        };
        if ui.add(keep).on_hover_text(tip).clicked() {
            ask(desk, TimeCommand::KeepWhatIf);
        }
        if timeline.is_of_game() {
            let limit = RichText::new("Decisions only: the game's physics is not run again").font(theme::SMALL);
            ui.label(limit.color(theme::muted())).on_hover_text(GAME_LIMIT);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| summary(ui, desk, timeline, what_if));
    });
}

fn summary(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline, what_if: &WhatIf) {
    let ticks = what_if.ticks();
    let changes =
        if what_if.changes().is_empty() { "changed nothing".to_owned() } else { what_if.changes().join(", ") };
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width() * 0.45);
        ui.add(Label::new(format!("you had {changes} at {}?", clock(timeline, ticks.start))).truncate());
    });
    divider(ui);
    if let Some(difference) = what_if.difference() {
        let what = if difference.is_decision { "First different decision" } else { "First difference" };
        let text = format!("{what}, at {}: {}", clock(timeline, difference.tick), difference.text);
        let link = Button::selectable(false, RichText::new(text).color(theme::warning())).truncate();
        if ui.add(link).on_hover_text("Go there, and select that bot").clicked() {
            ask(desk, TimeCommand::Visit { tick: difference.tick, bot: difference.bot });
        }
    } else if what_if.is_finished() {
        let same = format!("Every bot does exactly the same, up to {}", clock(timeline, ticks.end));
        ui.add(Label::new(RichText::new(same).color(theme::muted())).truncate());
    }
    if !what_if.is_finished() {
        let done = format!("Simulated to {}", clock(timeline, timeline.ticks().end));
        ui.add(Label::new(RichText::new(done).font(theme::SMALL).color(theme::muted())).truncate());
    }
}
