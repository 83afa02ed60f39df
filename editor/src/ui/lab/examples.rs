//! Saying what a bot should have done, and finding the numbers that make it so.

use std::collections::BTreeSet;

use egui::{Label, RichText, Ui};

use super::{ask, form};
use crate::documents::{file_name, file_stem};
use crate::lab::{Correction, Fitted, Freedom, LabCommand, Sway, Wish, examples};
use crate::ui::poking::long_list;
use crate::ui::{Desk, theme, widgets};
use crate::workbench::Command;

/// With more states and actions than this, they go in menus.
const MOST_BUTTONS: usize = 6;

pub struct Form {
    formula: String,
    freedom: Freedom,
    left_out: BTreeSet<String>,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            formula: String::new(),
            left_out: BTreeSet::new(),
            freedom: Freedom { all_params: true, weights: true, curves: true, params: Vec::new() },
        }
    }
}

pub fn wishes(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some((behaviour, id)) = desk.behaviour().zip(desk.bench.session.focus.id()) else {
        return form::quiet(ui, "Select a bot to turn this moment into a check.");
    };
    form::quiet(ui, format!("Here, {} #{id} should", behaviour.name()));
    let mut wished = Vec::new();
    if behaviour.states().chain(behaviour.actions()).count() > MOST_BUTTONS {
        ui.menu_button("be in…", |ui| wished.extend(long_list(ui, behaviour.states()).map(Wish::State)));
        ui.menu_button("fire…", |ui| wished.extend(long_list(ui, behaviour.actions()).map(Wish::Action)));
    } else {
        let states = behaviour.states().map(|state| (state.to_owned(), Wish::State(state.to_owned())));
        let actions = behaviour.actions().map(|action| (format!("fire {action}"), Wish::Action(action.to_owned())));
        for (name, wish) in states.chain(actions) {
            let button = widgets::named(ui.button(&name), &format!("should {name}"));
            wished.extend(
                button.on_hover_text("Keep this moment as a check that it soon does").clicked().then_some(wish),
            );
        }
    }
    let typed = &mut desk.kept.get::<Form>().formula;
    if form::text(ui, "should make true", typed, "meet a formula, then Enter", 170.0) && !typed.trim().is_empty() {
        wished.push(Wish::Formula(typed.trim().to_owned()));
    }
    form::quiet(ui, "or");
    let button = ui.button("It is right").on_hover_text("Keep what it does here, so that a correction cannot spoil it");
    wished.extend(button.clicked().then_some(Wish::AsItIs));
    wished.into_iter().for_each(|wish| ask(desk, LabCommand::SaveMoment(wish)));
}

pub fn fit(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (bench, all) = (desk.bench, examples(&desk.bench.session, &desk.bench.documents));
    if all.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        if let Some(crew) = bench.lab.correcting.task.crew() {
            if widgets::named(ui.button("Stop"), "Stop the search").clicked() {
                ask(desk, LabCommand::DismissFit);
            }
            ui.spinner();
            return form::quiet(ui, format!("Searching: {} tries so far", crew.progress().0));
        }
        let Form { freedom, left_out, .. } = desk.kept.get::<Form>();
        let count = all.iter().filter(|it| !left_out.contains(&it.path)).count();
        let text = if count == 1 { "Fit the example".to_owned() } else { format!("Fit the {count} examples") };
        let button = ui.add_enabled(count > 0, egui::Button::new(text).fill(theme::selected()));
        let is_clicked = button.on_hover_text("Find the smallest change that makes them all pass").clicked();
        form::quiet(ui, "by changing");
        ui.checkbox(&mut freedom.all_params, "params");
        ui.checkbox(&mut freedom.weights, "weights");
        ui.checkbox(&mut freedom.curves, "curves");
        ui.menu_button("Leave some out…", |ui| {
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for path in all.iter().map(|it| &it.path) {
                    if ui.checkbox(&mut !left_out.contains(path), file_stem(path)).changed() && !left_out.remove(path) {
                        left_out.insert(path.clone());
                    }
                }
            });
        });
        let command = is_clicked.then(|| Command::Lab(LabCommand::Fit(freedom.clone(), left_out.clone())));
        desk.commands.extend(command);
    });
    match &bench.lab.correcting.task.result {
        Some(Ok(Fitted::Correction(found))) if found.changes.is_empty() => {
            form::quiet(ui, "They all pass already. A bot is given 1.5 seconds to do as it should.")
        }
        Some(Ok(Fitted::Correction(found))) => propose(ui, desk, found),
        Some(Ok(Fitted::Impossible(reason, details))) => {
            form::complain(ui, reason);
            details.iter().for_each(|detail| _ = ui.label(widgets::prose(detail, theme::text())));
        }
        Some(Err(reason)) => form::complain(ui, reason),
        None => {}
    }
}

fn propose(ui: &mut Ui, desk: &mut Desk<'_>, found: &Correction) {
    for change in &found.changes {
        let [from, to] = change.texts();
        let text = format!("In {}, change {} from `{from}` to `{to}`", file_name(&change.file), change.name);
        ui.label(widgets::prose(&text, theme::bright()));
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Apply").on_hover_text("It can be undone").clicked() {
            desk.commands.push(Command::Edit(found.edit.clone()));
            ask(desk, LabCommand::DismissFit);
        }
        if ui.button("Dismiss").clicked() {
            ask(desk, LabCommand::DismissFit);
        }
        let correcting = &desk.bench.lab.correcting;
        let (Sway { decisions, changed }, so_far) =
            (correcting.sway, if correcting.is_counting() { " so far" } else { "" });
        if decisions > 0 {
            form::quiet(ui, format!("It changes {changed} of this run's {decisions} decisions{so_far}."));
        }
    });
    for line in found.diff.lines().filter(|line| !["---", "+++", "@@"].iter().any(|start| line.starts_with(start))) {
        let (sign, rest) = line.split_at(line.ceil_char_boundary(1));
        let colour = if sign == "+" { theme::accent() } else { theme::error() };
        ui.add(Label::new(RichText::new(format!("{sign} {}", rest.trim())).font(theme::CODE).color(colour)).wrap());
    }
}
