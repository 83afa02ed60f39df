//! The inspector's lists: fields, senses, values, memory, actions and claims.

use egui::Ui;
use tropism::Value;
use tropism::trace::{Action, Explanation, Outcome, Sense};
use tropism_sandbox::Scene;

use super::{failed_clause, link, plot, unfold};
use crate::ui::scene::layer_at;
use crate::ui::view::{Heat, HeatSource};
use crate::ui::widgets::{self, Mark, Row, number, signed_row, steady};
use crate::ui::{Desk, theme};
use crate::workbench::Command;

/// An action stays lit for this many steps, or it would be gone before it was seen.
const AFTERGLOW: u64 = 20;
const MAX_CLAIMS: usize = 24;

fn list<T>(ui: &mut Ui, title: &str, aside: &str, items: &[T], mut row: impl FnMut(&mut Ui, &T)) {
    if !items.is_empty() {
        widgets::section(ui, title, aside, |ui| items.iter().for_each(|item| row(ui, item)));
    }
}

/// A value for people: an entity goes by its kind.
fn describe(desk: &Desk<'_>, value: &Value) -> String {
    match value {
        Value::Number(number) if number.fract() != 0.0 => steady(*number),
        _ => crate::ui::why::describe(desk, value),
    }
}

pub fn fields(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    let shown = desk.view.heat_shown.clone();
    list(ui, "Fields", "where it stands", &HeatSource::available(desk.bench), |ui, whole| {
        let offer = |ui: &mut Ui, row: Row<'_>, source: HeatSource| {
            let is_selected = shown.as_ref() == Some(&source);
            let clicked =
                Row { is_selected, ..row }.show(ui).on_hover_text("Click to show it as the heatmap").clicked();
            clicked.then(|| if is_selected && source == *whole { Heat::Off } else { Heat::Chosen(source) })
        };
        let title = whole.title();
        let mut row = Row { name: &title, ..Row::default() };
        let name = match whole {
            HeatSource::Field { name, .. } => name,
            HeatSource::Layer { name, team } => {
                let here = desk.bench.session.scene().and_then(|scene| layer_at(scene, name, *team, why.position));
                row.value = here.map(steady).unwrap_or_default();
                return offer(ui, row, whole.clone()).into_iter().for_each(|heat| desk.view.heat = heat);
            }
        };
        let Some(samples) = desk.bench.session.sample_field(name, &[why.position]) else { return };
        row.value = steady(samples.total[0]);
        let mut choice = offer(ui, row, whole.clone());
        if shown.as_ref().is_some_and(|shown| shown.whole() == *whole) {
            desk.view.palette.learn(samples.terms.iter().map(|(term, _)| term.as_str()));
            let largest = samples.terms.iter().map(|(_, scores)| scores[0].abs()).fold(1.0, f32::max);
            for (term, scores) in &samples.terms {
                let row = signed_row(term, scores[0], largest, desk.view.palette.colour(term));
                choice = offer(ui, row, HeatSource::Field { name: name.clone(), term: Some(term.clone()) }).or(choice);
            }
        }
        choice.into_iter().for_each(|heat| desk.view.heat = heat);
    });
}

pub fn senses(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    list(ui, "Senses", "", &why.senses, |ui, sense| {
        let value = match &sense.held[..] {
            [] => "nothing".to_owned(),
            [only] => describe(desk, &only.value),
            many => format!("{} found", many.len()),
        };
        let mark = Mark::Ring(desk.view.palette.colour(&sense.name));
        let is_dim = !sense.is_active || sense.held.is_empty();
        let row = Row { name: &sense.name, mark, value, is_dim, ..Row::default() }.show(ui);
        link(desk, row, &sense.name, &sense.place, |ui| sense_tooltip(ui, sense));
    });
}

fn sense_tooltip(ui: &mut Ui, sense: &Sense) {
    let facts = [
        Some(format!("Holds {} of {} considered.", sense.held.len(), sense.candidates.len().max(sense.held.len()))),
        sense.range.map(|range| format!("Reaches {}.", number(range))),
        sense.cone.map(|cone| format!("Sees a cone of {:.0}°.", cone.to_degrees())),
        sense.needs_sight.then(|| "Walls block it.".to_owned()),
        sense.held.first().and_then(|best| best.score).map(|score| format!("The best scores {}.", number(score))),
        sense.chosen_at.map(|tick| format!("Chosen at tick {tick}.")),
        sense.next_in.map(|left| format!("Chooses again in {left:.1} s.")),
        (!sense.is_active).then(|| "Nothing has read it in the last second.".to_owned()),
    ];
    ui.label(facts.into_iter().flatten().collect::<Vec<_>>().join(" "));
    for (at, clause) in sense.clauses.iter().enumerate() {
        let failed = sense.candidates.iter().filter(|it| it.passed.get(at) == Some(&false)).count();
        ui.label(egui::RichText::new(format!("{} rejects {failed}", clause.name)).font(theme::CODE));
    }
}

pub fn values(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    list(ui, "Values", "right-click to plot", &why.values, |ui, value| {
        let is_plotted = plot::is_plotted(desk.view, why, &value.name);
        let mark =
            if is_plotted { Mark::Dot(desk.view.palette.colour(&value.name)) } else { Mark::Ring(theme::wall()) };
        let is_dim = value.value == Value::Nothing;
        let row =
            Row { name: &value.name, mark, value: describe(desk, &value.value), is_dim, ..Row::default() }.show(ui);
        if row.secondary_clicked() && value.value.number().is_some() {
            toggle_plot(desk, why, &value.name);
        }
        link(desk, row, &value.name, &value.place, |ui| unfold(ui, value, 0));
    });
}

fn toggle_plot(desk: &mut Desk<'_>, why: &Explanation, name: &str) {
    desk.view.plotted.insert(name.to_owned(), !plot::is_plotted(desk.view, why, name));
    let states = why.decisions().flat_map(|it| &it.states).map(|state| state.name.as_str());
    desk.view.palette.learn(states.chain([name]));
}

pub fn memory(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    list(ui, "Memory", "", &why.memory, |ui, memory| {
        let fading = memory.forgotten_in.map_or(String::new(), |left| format!(", {left:.1} s"));
        let value = describe(desk, &memory.value) + &fading;
        let colour = desk.view.palette.colour(&memory.name);
        let mark = if plot::is_plotted(desk.view, why, &memory.name) { Mark::Dot(colour) } else { Mark::Ring(colour) };
        let is_dim = memory.value == Value::Nothing || !memory.is_declared;
        let row = Row { name: &memory.name, mark, value, is_dim, ..Row::default() }.show(ui);
        if row.secondary_clicked() && memory.value.number().is_some() {
            toggle_plot(desk, why, &memory.name);
        }
        link(desk, row, &memory.name, &memory.place, |ui| {
            memory.rule.iter().for_each(|formula| unfold(ui, formula, 0));
            let facts = [
                (!memory.is_declared).then(|| "Kept by the steering term of this name.".to_owned()),
                memory.set_at.map(|tick| format!("Set at tick {tick}.")),
                memory.forgotten_in.map(|left| format!("Forgotten in {left:.1} s.")),
                memory.next_in.map(|left| format!("Its rule runs again in {left:.1} s.")),
            ];
            ui.weak(facts.into_iter().flatten().collect::<Vec<_>>().join(" "));
        });
    });
}

pub fn actions(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    list(ui, "Actions", "", &why.actions, |ui, action| {
        let is_lit =
            action.outcome == Outcome::Fired || action.fired_at.is_some_and(|tick| tick + AFTERGLOW > why.tick);
        let mark = if is_lit { Mark::Dot(theme::accent()) } else { Mark::Ring(theme::wall()) };
        let value_colour = Some(if action.outcome == Outcome::Fired { theme::accent() } else { theme::muted() });
        let row = Row { name: &action.name, mark, value: outcome(action), value_colour, ..Row::default() }.show(ui);
        super::offer_question(desk, &row, super::Question::Action(action.name.clone()));
        link(desk, row, &action.name, &action.place, |ui| {
            action.conditions.iter().chain(&action.payload).for_each(|formula| unfold(ui, formula, 1));
        });
    });
}

fn outcome(action: &Action) -> String {
    match action.outcome {
        Outcome::Fired => "fires".to_owned(),
        Outcome::Running => "under way".to_owned(),
        Outcome::Cancelled => "cancelled".to_owned(),
        Outcome::NotCalledFor => "not called for".to_owned(),
        Outcome::WrongState => "wrong state".to_owned(),
        Outcome::CoolingDown => format!("wait {:.1} s", action.cooldown),
        Outcome::Unlucky => format!("{:.1}% a step", action.chance.unwrap_or(0.0) * 100.0),
        Outcome::ConditionFailed => failed_clause(&action.conditions).unwrap_or_else(|| "not now".to_owned()),
        _ => "not picked".to_owned(),
    }
}

pub fn orders(ui: &mut Ui, why: &Explanation) {
    list(ui, "Orders", "the first is in force", &why.orders, |ui, order| {
        Row { name: &order.name, value: crate::debugger::order_text(order), ..Row::default() }.show(ui);
    });
}

pub fn claims(ui: &mut Ui, desk: &mut Desk<'_>, scene: &Scene) {
    let mut claims = scene.world().claims();
    claims.sort_by_key(|claim| Some(claim.holder) != desk.bench.session.focus.id());
    list(ui, "Claims", "and who holds them", &claims[..claims.len().min(MAX_CLAIMS)], |ui, claim| {
        let row = Row {
            name: &claim.name,
            mark: Mark::Dot(desk.view.palette.colour(&claim.name)),
            value: describe(desk, &Value::Entity(claim.holder)),
            is_selected: Some(claim.holder) == desk.bench.session.focus.id(),
            ..Row::default()
        };
        if row
            .show(ui)
            .on_hover_text(format!("On {}. Click to select its holder.", describe(desk, &claim.subject)))
            .clicked()
        {
            desk.commands.push(Command::Select(Some(claim.holder)));
        }
    });
}
