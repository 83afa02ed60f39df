//! Two behaviours on paired seeds.

use egui::Ui;

use super::form;
use crate::lab::{Contrast, Experiment, Finding, Trial, rounded};
use crate::ui::{Desk, theme, widgets};

#[derive(Default)]
pub struct Form {
    versions: [String; 2],
    /// Empty for whichever kinds run one of them now.
    kind: String,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, trial: &Trial, seeds: u64) -> Option<Experiment> {
        let behaviours = form::behaviours(desk.bench, &trial.arena);
        ui.horizontal(|ui| {
            form::lead(ui, "Compare");
            form::choose(ui, "Before", &mut self.versions[0], &behaviours);
            form::quiet(ui, "with");
            form::choose(ui, "After", &mut self.versions[1], &behaviours);
            form::quiet(ui, "as");
            let mut kinds = form::plainly(trial.arena.bot_kinds().map(|kind| kind.name));
            kinds.insert(0, (String::new(), "whoever runs one".to_owned()));
            form::choose(ui, "Kind", &mut self.kind, &kinds);
        });
        let (task, is_ready) = (&desk.bench.lab.comparison, self.versions.iter().all(|path| !path.is_empty()));
        let is_started = form::start(ui, desk, task, "Run the comparison", is_ready.then_some(2 * seeds));
        if let Some(Ok((seat, contrasts))) = &task.result {
            let real = contrasts.iter().filter(|it| matches!(it.finding, Finding::Higher | Finding::Lower)).count();
            ui.label(match real {
                0 => format!("As {}, these seeds show no difference beyond noise.", seat.join(" and ")),
                _ => format!(
                    "As {}, they differ beyond noise in {real} of {} statistics.",
                    seat.join(" and "),
                    contrasts.len()
                ),
            });
            form::grid(ui, "contrasts", |ui| table(ui, contrasts));
            if let Some(caveat) = Contrast::caveat(contrasts) {
                ui.add(egui::Label::new(widgets::prose(&caveat, theme::muted())).wrap());
            }
        }
        let seat = [self.kind.clone()].into_iter().filter(|kind| !kind.is_empty()).collect();
        is_started.then(|| Experiment::Compare(self.versions.clone(), seat))
    }
}

fn table(ui: &mut Ui, contrasts: &[Contrast]) {
    form::heading_row(ui, ["statistic", "before", "after", "change (95% interval)", "verdict"]);
    for Contrast { statistic, before, after, change, finding } in contrasts {
        let colour = if matches!(finding, Finding::Higher | Finding::Lower) { theme::accent() } else { theme::muted() };
        let name = statistic.strip_prefix("tested.").unwrap_or(statistic).to_owned();
        for cell in [name, rounded(*before), rounded(*after), change.to_string(), finding.words().to_owned()] {
            ui.colored_label(colour, cell);
        }
        ui.end_row();
    }
}
