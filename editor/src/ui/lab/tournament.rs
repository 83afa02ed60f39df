//! A table of who beats whom.

use std::collections::BTreeSet;

use egui::Ui;

use super::form;
use crate::lab::{Experiment, Standing, Trial, rounded};
use crate::ui::{Desk, theme};

const RANKINGS: [(&str, &str); 3] =
    [("mean_life", "the longest life"), ("kills", "the most kills"), ("deaths", "the fewest deaths")];

#[derive(Default)]
pub struct Form {
    by: String,
    entrants: BTreeSet<String>,
    /// What the table that is showing was judged by.
    judged_by: String,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, trial: &Trial, seeds: u64) -> Option<Experiment> {
        let teams: BTreeSet<u16> = trial.arena.bot_kinds().filter_map(|kind| kind.team).collect();
        let mut rankings = RANKINGS.map(|(name, label)| (name.to_owned(), label.to_owned())).to_vec();
        if teams.len() == 2 {
            rankings.insert(0, ("score".to_owned(), "score, team against team".to_owned()));
        }
        if rankings.iter().all(|(name, _)| *name != self.by) {
            self.by = rankings[0].0.clone();
        }
        ui.horizontal(|ui| {
            form::lead(ui, "Rank by");
            form::choose(ui, "Rank by", &mut self.by, &rankings);
        });
        let (experiment, runs) = if self.by == "score" {
            ui.horizontal_wrapped(|ui| self.choose_entrants(ui, desk, trial));
            let count = self.entrants.len() as u64;
            (
                Experiment::League(self.entrants.iter().cloned().collect()),
                (count > 1).then(|| count * (count - 1) * seeds),
            )
        } else {
            (Experiment::FreeForAll(self.by.clone()), Some(seeds))
        };
        let task = &desk.bench.lab.tournament;
        let is_started = form::start(ui, desk, task, "Run the tournament", runs);
        if is_started {
            self.judged_by = self.by.replace('_', " ");
        }
        if let Some(Ok(standings)) = &task.result {
            form::grid(ui, "standings", |ui| table(ui, standings, &self.judged_by));
            form::quiet(ui, "Each share is how often the row beat the column, on the same seed. A draw counts half.");
        }
        is_started.then_some(experiment)
    }

    fn choose_entrants(&mut self, ui: &mut Ui, desk: &Desk<'_>, trial: &Trial) {
        form::lead(ui, "Entrants");
        let behaviours = form::behaviours(desk.bench, &trial.arena).into_iter();
        for (path, label) in behaviours.filter(|(path, _)| form::is_at_home(&trial.arena, path)) {
            if ui.checkbox(&mut self.entrants.contains(&path), label).changed() && !self.entrants.remove(&path) {
                self.entrants.insert(path);
            }
        }
    }
}

fn table(ui: &mut Ui, standings: &[Standing], judged_by: &str) {
    let places: Vec<String> = (1..=standings.len()).map(|place| format!("v {place}")).collect();
    form::heading_row(ui, ["", "wins (95% interval)", judged_by].into_iter().chain(places.iter().map(String::as_str)));
    for (place, Standing { name, wins, statistic, against }) in (1..).zip(standings) {
        let [low, high] = wins.interval.unwrap_or_default().map(form::percent);
        ui.label(format!("{place}  {name}"));
        ui.label(format!("{} ({low} to {high})", form::percent(wins.mean)));
        ui.label(rounded(statistic.mean)).on_hover_text(statistic.to_string());
        for share in against {
            let colour = if share.is_some_and(|share| share > 0.5) { theme::accent() } else { theme::muted() };
            ui.colored_label(colour, share.map_or("–".to_owned(), form::percent));
        }
        ui.end_row();
    }
}
