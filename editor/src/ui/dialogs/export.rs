//! File > Export.

use std::path::PathBuf;

use egui::Ui;

use super::{confirm, field, heading, typed_path};
use crate::documents::export::Format;
use crate::platform::{IS_WEB, disk};
use crate::ui::settings::Choices;
use crate::ui::{Desk, theme, widgets};

struct Export {
    choices: Choices,
    /// Of the last try.
    outcome: Option<Result<String, String>>,
}

fn project_key(desk: &Desk<'_>) -> String {
    desk.bench.documents.project().root().map(|root| root.display().to_string()).unwrap_or_default()
}

pub fn export(desk: &mut Desk<'_>) {
    let path = if IS_WEB { "bots.tropism" } else { "export/bots.tropism" };
    let first = || Choices { path: path.to_owned(), extras: [".md".to_owned()].into() };
    let choices = desk.view.settings.exports.get(&project_key(desk)).cloned().unwrap_or_else(first);
    let mut export = Export { choices, outcome: None };
    desk.ask(move |ui, desk| export.show(ui, desk));
}

impl Export {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let before = self.choices.clone();
        let Choices { path, extras } = &mut self.choices;
        let place =
            if IS_WEB { "Several files download as a zip." } else { "The path starts at the project's folder." };
        heading(ui, "Export", &format!("Packs every behaviour into one bundle for a game. {place}"));
        ui.horizontal(|ui| field(ui, "Bundle", path, ui.available_width() - 60.0));
        ui.label("Also write, beside it:");
        egui::Grid::new("extras").spacing([24.0, 6.0]).show(ui, |ui| {
            let (documents, constants) = Format::EXTRAS.split_at(Format::EXTRAS.len() / 2);
            for row in documents.iter().zip(constants) {
                for (_, ending, title) in [row.0, row.1] {
                    let mut is_wanted = extras.remove(*ending);
                    ui.checkbox(&mut is_wanted, format!("{title} ({ending})"));
                    extras.extend(is_wanted.then(|| (*ending).to_owned()));
                }
                ui.end_row();
            }
        });
        let is_ready = !path.trim().is_empty();
        self.outcome.take_if(|_| self.choices != before);
        if let Some(Ok(done)) = &self.outcome {
            ui.label(widgets::prose(done, theme::of_tone(crate::documents::Tone::Good)));
            if ui.with_layout(egui::Layout::top_down(egui::Align::Max), |ui| ui.button("Close").clicked()).inner {
                ui.close();
            }
        } else if confirm(ui, "Export", is_ready, self.outcome.clone().and_then(Result::err).as_deref().unwrap_or("")) {
            self.outcome = Some(self.export(desk).map_err(|reason| widgets::sentence(&reason)));
        }
    }

    fn export(&self, desk: &mut Desk<'_>) -> Result<String, String> {
        let path = disk::folder_for_output(desk.bench.documents.project().root()).join(typed_path(&self.choices.path));
        let path = disk::absolute(&path).unwrap_or(path);
        let wanted = Format::EXTRAS.into_iter().filter(|(_, ending, _)| self.choices.extras.contains(*ending));
        let extras = wanted.map(|(format, ending, _)| (path.with_extension(&ending[1..]), format));
        let files: Vec<(PathBuf, Format)> = [(path.clone(), Format::Bundle)].into_iter().chain(extras).collect();
        let count = desk.bench.documents.export(&files)?.behaviours().count();
        let key = project_key(desk);
        desk.view.settings.exports.insert(key, self.choices.clone());
        Ok(format!("Exported {count} behaviour{} to {}", if count == 1 { "" } else { "s" }, path.display()))
    }
}
