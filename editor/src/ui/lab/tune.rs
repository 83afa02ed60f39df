//! Searching params for a target, and the edit that comes of it.

use egui::Ui;

use super::form;
use super::form::choose_param;
use crate::documents::file_name;
use crate::documents::syntax::number_text;
use crate::lab::{Experiment, Proposal, Trial, rounded};
use crate::ui::{Desk, theme};
use crate::workbench::Command;

const TRIES: usize = 20;

#[derive(Default)]
pub struct Form {
    picks: Vec<(String, [f32; 2])>,
    statistic: String,
    target: f64,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, trial: &Trial, seeds: u64) -> Option<Experiment> {
        ui.horizontal(|ui| {
            form::lead(ui, "Make");
            form::choose(
                ui,
                "Statistic to tune",
                &mut self.statistic,
                &form::plainly(trial.names.iter().map(String::as_str)),
            );
            form::quiet(ui, "average");
            form::number(ui, "Target", &mut self.target, [-1e9, 1e9]);
            if self.statistic.contains("win") || self.statistic.contains(".state.") {
                form::quiet(ui, format!("which is {}", form::percent(self.target)));
            }
        });
        self.picks.push((String::new(), [0.0, 1.0]));
        for (index, (name, range)) in self.picks.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                form::lead(ui, if index == 0 { "Turning" } else { "and" });
                choose_param(ui, &format!("Param {} to tune", index + 1), trial, name, range, false);
            });
        }
        self.picks.retain(|(name, _)| !name.is_empty());
        let (task, is_ready) =
            (&desk.bench.lab.tuning, !self.picks.is_empty() && trial.names.contains(&self.statistic));
        let is_started = form::start(ui, desk, task, "Search", is_ready.then_some(seeds * (TRIES as u64 + 3)));
        if let Some(Ok(proposal)) = &task.result {
            propose(ui, desk, proposal);
        }
        let picks = self.picks.iter().map(|(name, range)| (name.clone(), Some(*range))).collect();
        is_started.then(|| Experiment::Tune {
            picks,
            statistic: self.statistic.clone(),
            target: self.target,
            tries: TRIES,
        })
    }
}

fn propose(ui: &mut Ui, desk: &mut Desk<'_>, proposal: &Proposal) {
    let Proposal { statistic, before, found, fresh, tries, changes, .. } = proposal;
    let target = rounded(proposal.target);
    match proposal.is_confirmed {
        true => ui.colored_label(theme::accent(), format!("Fresh seeds agree with the target of {target}.")),
        false => ui.colored_label(
            theme::warning(),
            format!("Fresh seeds miss the target of {target}. Try more params, wider ranges or more seeds."),
        ),
    };
    form::grid(ui, "stages", |ui| {
        form::heading_row(ui, ["", &format!("{statistic} (95% interval)"), "seeds"]);
        for (stage, estimate) in
            [("As it was", before), (&format!("Best of {tries} tries"), found), ("On fresh seeds", fresh)]
        {
            for cell in [stage.to_owned(), estimate.to_string(), estimate.runs.to_string()] {
                ui.label(cell);
            }
            ui.end_row();
        }
    });
    ui.add_space(4.0);
    for change in changes {
        let (from, to) = (number_text(change.from), number_text(change.to));
        ui.label(format!("{}: {} from {from} to {to}", file_name(&change.file), change.param));
    }
    let has_changes = changes.iter().any(|change| change.from != change.to);
    if ui.add_enabled(has_changes, egui::Button::new("Make this edit")).on_hover_text("It can be undone").clicked() {
        desk.commands.push(Command::Edit(proposal.edit()));
    }
}
