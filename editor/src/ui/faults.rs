//! The faults that have been found, and the states that never win.

use egui::{Align, Frame, Label, Layout, Margin, RichText, Role, Ui, WidgetInfo};

use super::widgets::{self, prose};
use super::{Desk, sightings, theme};
use crate::debugger::{DebugCommand, Fault, NeverWon, Question};
use crate::documents::file_name;
use crate::workbench::Command;

pub const TITLE: &str = "Faults";

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let Some(scene) = bench.session.scene() else { return };
    let faults = bench.debugger.faults();
    widgets::panel_body(ui, "faults", |ui| {
        if let Some(share) = bench.debugger.fault_search_progress() {
            widgets::note(ui, &format!("Looking through the recording: {:.0}%", share * 100.0));
        } else if faults.found().is_empty() {
            widgets::note(
                ui,
                "No faults so far. Every bot is watched for dithering, being stuck, forces that cancel, jitter, \
                 numbers that are not finite, and too much work.",
            );
        }
        for (at, fault) in faults.found().iter().enumerate() {
            ui.push_id(at, |ui| entry(ui, desk, fault));
            ui.add_space(4.0);
        }
        let never_won = faults.never_won(scene.world());
        if !never_won.is_empty() {
            widgets::section(ui, "States that never win", "in this run", |ui| {
                never_won.iter().for_each(|behaviour| losers(ui, desk, behaviour));
            });
        }
    });
}

fn entry(ui: &mut Ui, desk: &mut Desk<'_>, fault: &Fault) {
    Frame::new().fill(theme::well()).corner_radius(4).inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal(|ui| {
            ui.set_min_height(26.0);
            ui.label(RichText::new(fault.kind.title()).font(theme::strong(ui.ctx(), 12.5)).color(theme::warning()));
            let file = |path: &str| RichText::new(file_name(path)).font(theme::SMALL);
            match &fault.place {
                Some(place) => {
                    if ui.link(file(&format!("{}, line {}", place.file, place.line))).clicked() {
                        desk.view.show_place(place);
                    }
                }
                None => drop(ui.label(file(&fault.behaviour).color(theme::muted()))),
            }
            let last_edit =
                desk.bench.session.timeline().and_then(|timeline| timeline.edits().map(|(tick, _)| tick).max());
            if fault.sightings.last().map(|last| last.tick) < last_edit {
                ui.label(RichText::new("not seen since the last edit").font(theme::SMALL).color(theme::accent()));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                sightings::stepper(ui, desk, &fault.sightings, fault.kind.title());
            });
        });
        ui.add(Label::new(prose(&fault.text, theme::text())).wrap());
    });
}

fn losers(ui: &mut Ui, desk: &mut Desk<'_>, never_won: &NeverWon<'_>) {
    let Some(world) = desk.bench.session.scene().map(|scene| scene.world()) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = [7.0, 2.0].into();
        ui.add_space(5.0);
        ui.label(RichText::new(file_name(never_won.behaviour.path())).color(theme::muted()));
        for &state in &never_won.states {
            let button = ui.button(RichText::new(state).color(desk.view.palette.colour(state)));
            let label = format!("Why does {} never {state}?", never_won.behaviour.name());
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
            if button.on_hover_text("Ask one of its bots why not").clicked() {
                let bots = world.intents().filter(|it| it.behaviour() == never_won.id).map(|it| it.id());
                let Some(bot) = bots.min_by_key(|&id| (Some(id) != desk.bench.session.focus.id(), id)) else {
                    continue;
                };
                let question = Question::State(state.to_owned());
                desk.commands.extend([Command::Select(Some(bot)), Command::Debug(DebugCommand::Ask(Some(question)))]);
                desk.view.open_panel(super::tabs::WHY);
            }
        }
    });
    ui.add_space(3.0);
}
