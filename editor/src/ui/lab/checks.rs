//! The project's checks.

use egui::{Label, Sense, Ui};

use super::{ask, examples, form};
use crate::documents::{FileKind, ProjectFile, file_stem};
use crate::lab::{CheckStatus, LabCommand, Outcome, Verdict};
use crate::ui::tabs::{ARENA, CHECKS};
use crate::ui::widgets::{self, Mark, Row};
use crate::ui::{Desk, theme};

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    if bench.lab.checking.is_watching.is_none() {
        ask(desk, LabCommand::WatchChecks(true));
    }
    let checks: Vec<_> = bench.documents.library().files(FileKind::Check).collect();
    widgets::panel_body(ui, "checks", |ui| {
        ui.add_space(4.0);
        ui.spacing_mut().interact_size.y = 24.0;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(5.0, 4.0);
            ui.horizontal_wrapped(|ui| examples::wishes(ui, desk));
            examples::fit(ui, desk);
        });
        ui.separator();
        if checks.is_empty() {
            return widgets::note(ui, "No checks yet. Pause where a bot matters, and say above what it should do.");
        }
        ui.horizontal(|ui| summary(ui, desk, &checks));
        ui.add_space(3.0);
        ui.spacing_mut().interact_size.y = 16.0;
        let mut checks = checks.clone();
        checks.sort_by_key(|(path, file)| !file.is_broken() && complaints(desk, path).is_empty());
        checks.into_iter().for_each(|(path, file)| check(ui, desk, path, file));
    });
}

fn summary(ui: &mut Ui, desk: &mut Desk<'_>, checks: &[(&str, &ProjectFile)]) {
    ui.spacing_mut().item_spacing.x = 8.0;
    if ui.button("Run all").clicked() {
        ask(desk, LabCommand::RunChecks);
    }
    let mut is_watching = desk.bench.lab.checking.is_watching == Some(true);
    if ui.checkbox(&mut is_watching, "Rerun on save").changed() {
        ask(desk, LabCommand::WatchChecks(is_watching));
    }
    let passed = checks
        .iter()
        .filter(|(path, _)| desk.bench.lab.checking.status_of(&desk.bench.documents, path) == CheckStatus::Passed)
        .count();
    form::quiet(ui, format!("{passed} of {} pass", checks.len()));
}

fn complaints<'a>(desk: &Desk<'a>, path: &str) -> Vec<(usize, &'a Verdict, String)> {
    let verdicts = desk.bench.lab.checking.verdicts(path).into_iter().flatten().flatten();
    verdicts.enumerate().filter_map(|(index, verdict)| Some((index, verdict, verdict.complaint()?))).collect()
}

/// For the list of files.
pub fn list(ui: &mut Ui, desk: &mut Desk<'_>) {
    let checks: Vec<_> = desk.bench.documents.library().files(FileKind::Check).collect();
    if checks.is_empty() && (Row { name: "Make one…", is_dim: true, indent: 15.0, ..Row::default() }).show(ui).clicked()
    {
        desk.view.open_panel(CHECKS);
    }
    for (path, file) in checks {
        let name = format!("{} check", file_stem(path));
        let row = widgets::named(
            status_row(file_stem(path), desk.bench.lab.checking.status_of(&desk.bench.documents, path)).show(ui),
            &name,
        );
        let row = row.on_hover_text(format!("{}\n{path}", file.doc).trim_start());
        if row.double_clicked() {
            desk.view.show_file(path);
        } else if row.clicked() {
            desk.view.open_panel(CHECKS);
        }
    }
}

fn status_row(name: &str, status: CheckStatus) -> Row<'_> {
    let (word, colour) = match status {
        CheckStatus::Broken => ("cannot run", theme::warning()),
        CheckStatus::NotRun => ("not run", theme::faint()),
        CheckStatus::Running => ("running…", theme::muted()),
        CheckStatus::Passed => ("passes", theme::accent()),
        CheckStatus::Failed => ("fails", theme::error()),
    };
    let is_known = matches!(status, CheckStatus::Passed | CheckStatus::Failed);
    let mark = if is_known { Mark::Dot(colour) } else { Mark::Ring(colour) };
    Row { name, mark, value: word.to_owned(), value_colour: Some(colour), ..Row::default() }
}

fn check(ui: &mut Ui, desk: &mut Desk<'_>, path: &str, file: &ProjectFile) {
    let name =
        if file.doc.is_empty() { file_stem(path).to_owned() } else { format!("{}: {}", file_stem(path), file.doc) };
    if status_row(&name, desk.bench.lab.checking.status_of(&desk.bench.documents, path))
        .show(ui)
        .on_hover_text(format!("Edit {path}"))
        .clicked()
    {
        desk.view.show_file(path);
    }
    if let Some(problem) = file.problems.iter().min_by_key(|it| it.severity).filter(|_| file.is_broken()) {
        if detail(ui, &format!("{}: {}", problem.place, problem.message), "Go to the mistake") {
            desk.view.show_place(&problem.place);
        }
        return;
    }
    if let Some(Err(reason)) = desk.bench.lab.checking.verdicts(path) {
        detail(ui, reason, "The check did not run");
    }
    for (expectation, verdict, complaint) in complaints(desk, path) {
        let has_run = matches!(verdict.outcome, Outcome::Failed(_));
        let tip = if has_run { "Open the run at that tick" } else { "Go to the expectation" };
        match (detail(ui, &format!("“{}” fails. {}", verdict.name, widgets::sentence(&complaint)), tip), has_run) {
            (true, true) => {
                ask(desk, LabCommand::OpenFailure { check: path.to_owned(), expectation });
                desk.view.open_panel(ARENA);
            }
            (true, false) => desk.view.show_place(&verdict.place),
            (false, _) => {}
        }
    }
}

/// A line under a check. Returns whether it was clicked.
fn detail(ui: &mut Ui, text: &str, tip: &str) -> bool {
    let line = ui.horizontal(|ui| {
        ui.add_space(24.0);
        ui.add(Label::new(widgets::prose(text, theme::error())).wrap().selectable(false).sense(Sense::click()))
    });
    ui.add_space(3.0);
    line.inner.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(tip).clicked()
}
