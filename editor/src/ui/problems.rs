//! The mistakes in every file, and what the runtime has complained of.

use egui::text::LayoutJob;
use egui::{Frame, Label, Margin, RichText, TextFormat, Ui};
use tropism::{Problem, Severity};

use super::tabs::{CHECKS, PROBLEMS, TEXT};
use super::{Desk, theme, widgets};
use crate::documents::FileKind;
use crate::lab::CheckStatus;
use crate::session::SessionKind;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::panel_body(ui, "problems", |ui| problems(ui, desk));
}

fn problems(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (problems, notices) = (desk.bench.documents.library().problems(), desk.bench.session.log.notices());
    if problems.is_empty() && notices.is_empty() {
        widgets::note(ui, "Every file loads.");
    }
    let open = desk.bench.documents.arena_path().and_then(|path| desk.bench.documents.library().file(path));
    let mut problems: Vec<&Problem> = problems.iter().collect();
    problems.sort_by_key(|&problem| {
        (problem.severity, !open.is_some_and(|file| file.problems.iter().any(|it| it == problem)))
    });
    for problem in problems {
        let colour = if problem.severity == Severity::Error { theme::error() } else { theme::warning() };
        entry(ui, colour, |ui| {
            if ui.link(RichText::new(problem.place.to_string()).font(theme::CODE).color(colour)).clicked() {
                desk.view.show_place(&problem.place);
            }
            ui.label(widgets::prose(&problem.message, theme::bright()));
            if !problem.excerpt.trim().is_empty() {
                ui.label(excerpt(problem, colour));
            }
            if let Some(hint) = &problem.hint {
                ui.label(widgets::prose(&format!("Hint: {hint}"), theme::muted()));
            }
        });
    }
    for notice in notices {
        entry(ui, theme::warning(), |ui| drop(ui.label(widgets::prose(&notice.to_string(), theme::text()))));
    }
}

fn entry(ui: &mut Ui, colour: egui::Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(theme::well()).corner_radius(4).inner_margin(Margin::symmetric(12, 7));
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui);
    });
    let rect = shown.response.rect;
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 1.5, colour);
    ui.add_space(5.0);
}

/// The faulty line, with the characters at fault marked.
fn excerpt(problem: &Problem, colour: egui::Color32) -> LayoutJob {
    let plain = TextFormat::simple(theme::CODE, theme::text());
    let marked = TextFormat { color: colour, background: colour.gamma_multiply(0.18), ..plain.clone() };
    let part = |from: usize, count: usize| problem.excerpt.chars().skip(from).take(count).collect::<String>();
    let mut job = LayoutJob::default();
    job.append(&format!("{} | ", problem.place.line), 0.0, TextFormat::simple(theme::CODE, theme::faint()));
    job.append(part(0, problem.marked.start).trim_start(), 0.0, plain.clone());
    job.append(&part(problem.marked.start, problem.marked.len()), 0.0, marked);
    job.append(&part(problem.marked.end, usize::MAX), 0.0, plain);
    job
}

/// The right end of the bottom bar, laid out from the right.
pub fn status(ui: &mut Ui, desk: &mut Desk<'_>) {
    let errors = desk.bench.documents.library().error_count();
    let warnings = desk.bench.documents.library().problems().len() - errors + desk.bench.session.log.notices().len();
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (text, colour) = match (errors, warnings) {
        (0, 0) => ("No problems".to_owned(), theme::muted()),
        (0, _) => (counted(warnings, "warning"), theme::warning()),
        _ => (counted(errors, "error"), theme::error()),
    };
    let faults = match desk.bench.debugger.faults().found().len() {
        0 => (super::faults::TITLE, "No faults".to_owned(), theme::muted()),
        found => (super::faults::TITLE, counted(found, "fault"), theme::warning()),
    };
    let breakpoints = (super::breakpoints::TITLE, "Break on…".to_owned(), theme::muted());
    let checks = desk.bench.documents.library().files(FileKind::Check);
    let checks = match checks
        .filter(|(path, _)| desk.bench.lab.checking.status_of(&desk.bench.documents, path) == CheckStatus::Failed)
        .count()
    {
        0 => (CHECKS, "Checks".to_owned(), theme::muted()),
        1 => (CHECKS, "1 check fails".to_owned(), theme::error()),
        failed => (CHECKS, format!("{failed} checks fail"), theme::error()),
    };
    let edit = (TEXT, "Edit text".to_owned(), theme::muted());
    // The narrowest window has no room for them all, and Ctrl+T does the same as the last.
    let room = if ui.available_width() < 440.0 { 4 } else { 5 };
    let buttons = [(PROBLEMS, text, colour), faults, checks, breakpoints, edit];
    for (tab, text, colour) in buttons.into_iter().take(room) {
        let is_open = desk.view.docking.is_in_front(tab);
        if ui.add(egui::Button::selectable(is_open, RichText::new(text).color(colour))).clicked() {
            desk.view.toggle_panel(tab);
            desk.kept.get::<super::breakpoints::Draft>().wants_keys = tab == super::breakpoints::TITLE && !is_open;
        }
    }
    widgets::divider(ui);
    let idle = match desk.bench.documents.project().root() {
        None if desk.bench.session.kind() != SessionKind::Sandbox => "A recording, with its own copy of each file",
        Some(_) => "Save a file to see it take effect",
        None => "Drag a slider to see it take effect",
    };
    let text = desk.bench.session.log.latest().map_or(idle, |message| &message.text);
    ui.add(Label::new(RichText::new(text).font(theme::SMALL).color(theme::faint())).truncate());
}
