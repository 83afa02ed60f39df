//! The project's arenas, behaviours and checks.

use std::collections::BTreeMap;

use egui::Ui;
use tropism::Severity;

use super::dialogs;
use super::icons::Icon;
use super::widgets::{self, Mark, Row};
use super::{Desk, theme};
use crate::documents::{FileKind, ProjectFile, file_name, file_stem};
use crate::workbench::Command;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let root = desk.bench.documents.project().root();
    let place = root.map_or("built in".into(), |root| root.file_name().unwrap_or_default().to_string_lossy());
    widgets::panel_body(ui, "files", |ui| {
        widgets::section(ui, "Arenas", &place, |ui| arenas(ui, desk));
        widgets::section(ui, "Behaviours", "", |ui| behaviours(ui, desk));
        widgets::section(ui, "Checks", "", |ui| super::lab::checks::list(ui, desk));
    });
}

/// Variants named after another arena, such as `survival_giants`, fold away under it.
fn arenas(ui: &mut Ui, desk: &mut Desk<'_>) {
    let arenas: Vec<_> = desk.bench.documents.library().files(FileKind::Arena).collect();
    if arenas.is_empty() {
        let is_of_game = desk.bench.link.as_ref().is_some_and(|link| link.is_shown());
        widgets::note(ui, if is_of_game { "The linked game is in their place." } else { "None yet." });
    }
    let open = desk.bench.documents.arena_path();
    let family = |path: &str| {
        let heads = arenas.iter().map(|&(head, _)| head.trim_end_matches(".ron"));
        heads.filter(|head| path.strip_prefix(head).is_some_and(|rest| rest.starts_with(['.', '_', '-', '/']))).min()
    };
    let open_family = open.and_then(family);
    for &(path, file) in &arenas {
        let is_variant = family(path).is_some_and(|head| head != path.trim_end_matches(".ron"));
        if !is_variant || family(path) == open_family || file.is_broken() {
            let is_open = open == Some(path);
            let mark = if is_open { Mark::Dot(theme::accent()) } else { Mark::Ring(theme::wall()) };
            let indent = if is_variant { 15.0 } else { 0.0 };
            file_row(ui, desk, path, file, Row { mark, indent, is_selected: is_open, ..Row::default() });
        }
    }
}

fn behaviours(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let mut folders: BTreeMap<&str, Vec<(&str, &ProjectFile)>> = BTreeMap::new();
    for (path, file) in bench.documents.library().files(FileKind::Behaviour) {
        folders.entry(path.rsplit_once('/').map_or("", |(folder, _)| folder)).or_default().push((path, file));
    }
    if folders.is_empty() {
        widgets::note(ui, "None yet.");
    }
    let running = bench.session.scene().map_or(&[][..], |scene| scene.arena().behaviours());
    let is_running = |path: &str| running.iter().flat_map(|it| it.sources()).any(|(source, _)| source == path);
    let selected = bench.session.scene().and_then(|scene| bench.session.focus.behaviour(scene)).map(|it| it.path());
    let mut folders: Vec<_> = folders.into_iter().collect();
    folders.sort_by_key(|(_, files)| !files.iter().any(|(path, _)| is_running(path)));
    let has_headings = folders.len() > 1;
    for (folder, files) in folders {
        let matters = files.iter().any(|(path, file)| is_running(path) || file.is_broken());
        if has_headings && !folder_row(ui, folder, files.len(), matters) {
            continue;
        }
        for (path, file) in files {
            let (is_selected, is_dim) = (selected == Some(path), !is_running(path));
            file_row(ui, desk, path, file, Row { indent: 15.0, is_selected, is_dim, ..Row::default() });
        }
    }
}

/// Returns whether it is unfolded.
fn folder_row(ui: &mut Ui, folder: &str, files: usize, at_first: bool) -> bool {
    let key = format!("{folder} {at_first}");
    let icon = if widgets::is_unfolded(ui, &key, at_first, false) { Icon::Unfolded } else { Icon::Folded };
    let name = format!("{}/", if folder.is_empty() { "." } else { file_name(folder) });
    let (value, value_colour) = (files.to_string(), Some(theme::faint()));
    let row = Row { name: &name, mark: Mark::Icon(icon), value, value_colour, ..Row::default() }.show(ui);
    widgets::is_unfolded(ui, &key, at_first, row.clicked())
}

fn file_row<'a>(ui: &mut Ui, desk: &mut Desk<'_>, path: &'a str, file: &ProjectFile, row: Row<'a>) {
    let own = file.problems.iter().filter(|problem| problem.place.file == path).map(|problem| problem.severity).min();
    let (value, colour) = match own {
        Some(Severity::Error) => ("error", theme::error()),
        _ if file.is_broken() => ("blocked", theme::faint()),
        _ if desk.bench.documents.draft(path).is_some() => ("unsaved", theme::warning()),
        Some(_) => ("warning", theme::warning()),
        None => ("", theme::faint()),
    };
    let is_open = row.is_selected;
    let row = Row { name: file_stem(path), value: value.to_owned(), value_colour: Some(colour), ..row }.show(ui);
    let row = row.on_hover_ui(|ui| {
        if !file.doc.is_empty() {
            ui.label(&file.doc);
        }
        if let Some(problem) = file.problems.iter().find(|it| it.severity == Severity::Error) {
            ui.colored_label(
                theme::error(),
                format!("{}, line {}, has an error.", file_name(&problem.place.file), problem.place.line),
            );
        }
        ui.label(egui::RichText::new(path).font(theme::CODE).color(theme::faint()));
    });
    row.context_menu(|ui| {
        if ui.button("Edit the text").clicked() {
            desk.view.show_file(path);
        }
        if file.kind == FileKind::Behaviour && ui.button("New personality from this…").clicked() {
            dialogs::ask_for_name(desk, dialogs::Naming::Behaviour { parent: Some(path.to_owned()) }, "");
        }
    });
    if row.double_clicked() || (row.clicked() && is_open) {
        desk.view.show_file(path);
    } else if row.clicked() {
        desk.commands.push(Command::Open(path.to_owned()));
    }
}
