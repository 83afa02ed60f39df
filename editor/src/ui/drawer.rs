//! The drawer under the arena, with the problems and the source.

use egui::text::LayoutJob;
use egui::{Align, Frame, Label, Layout, Margin, RichText, TextFormat, Ui};
use tropism::{Place, Problem, Severity};

use super::icons::Icon;
use super::source::{self, Spot};
use super::widgets::{self, toggle};
use super::{Desk, theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Problems,
    Source,
}

#[derive(Default)]
pub struct Drawer {
    tab: Option<Tab>,
    spot: Option<Spot>,
    errors: usize,
    /// Whether an error opened it, in which case it closes again once that is mended.
    opened_itself: bool,
}

impl Drawer {
    pub fn tab(&self) -> Option<Tab> {
        self.tab
    }

    pub fn is_open(&self) -> bool {
        self.tab.is_some()
    }

    pub fn close(&mut self) {
        self.set(None);
    }

    pub fn toggle(&mut self, tab: Tab) {
        self.set((self.tab != Some(tab)).then_some(tab));
    }

    pub fn show_file(&mut self, path: &str) {
        self.spot = Some(Spot::new(path, None));
        self.set(Some(Tab::Source));
    }

    pub fn show_place(&mut self, place: &Place) {
        self.spot = Some(Spot::new(&place.file, Some(place.line)));
        self.set(Some(Tab::Source));
    }

    fn set(&mut self, tab: Option<Tab>) {
        (self.tab, self.opened_itself) = (tab, false);
    }

    pub fn follow_errors(&mut self, errors: usize) {
        if errors > self.errors && self.tab.is_none() {
            (self.tab, self.opened_itself) = (Some(Tab::Problems), true);
        } else if errors == 0 && self.opened_itself {
            self.close();
        }
        self.errors = errors;
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let behaviour = bench.sandbox().and_then(|sandbox| bench.focus().behaviour(sandbox));
    let mut fallback = behaviour.map(|it| it.path()).or(bench.arena_path()).map(|path| Spot::new(path, None));
    let is_source = desk.view.drawer.tab == Some(Tab::Source);
    let path = desk.view.drawer.spot.as_ref().or(fallback.as_ref()).map(|spot| spot.path.clone());
    Frame::new().inner_margin(Margin::symmetric(10, 5)).show(ui, |ui| {
        ui.horizontal(|ui| header(ui, desk, path.as_deref().filter(|_| is_source)));
    });
    match desk.view.drawer.spot.as_mut().or(fallback.as_mut()).filter(|_| is_source) {
        Some(spot) => source::show(ui, bench.library(), spot),
        None => widgets::panel_body(ui, "problems", |ui| problems(ui, desk)),
    }
}

fn header(ui: &mut Ui, desk: &mut Desk<'_>, path: Option<&str>) {
    let drawer = &mut desk.view.drawer;
    let tabs =
        [(Tab::Problems, "Problems", "Mistakes in any file"), (Tab::Source, "Source", "The file as it was saved")];
    for (tab, text, tip) in tabs {
        if toggle(ui, drawer.tab == Some(tab), text, tip) {
            drawer.set(Some(tab));
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if Icon::Close.button(ui, "Close", "Esc").clicked() {
            drawer.close();
        }
        let Some(path) = path else { return };
        if let Some(file) = desk.bench.project().locate(path)
            && toggle(ui, false, "Copy path", "To open it in your text editor")
        {
            ui.ctx().copy_text(file.display().to_string());
        }
        ui.add(Label::new(RichText::new(path).font(theme::CODE).color(theme::muted())).truncate());
    });
}

fn problems(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (problems, notices) = (desk.bench.library().problems(), desk.bench.log().notices());
    if problems.is_empty() && notices.is_empty() {
        widgets::note(ui, "Every file loads.");
    }
    let open = desk.bench.arena_path().and_then(|path| desk.bench.library().file(path));
    let mut problems: Vec<&Problem> = problems.iter().collect();
    problems.sort_by_key(|&problem| {
        (problem.severity, !open.is_some_and(|file| file.problems.iter().any(|it| it == problem)))
    });
    for problem in problems {
        let colour = if problem.severity == Severity::Error { theme::error() } else { theme::warning() };
        entry(ui, colour, |ui| {
            if ui.link(RichText::new(problem.place.to_string()).font(theme::CODE).color(colour)).clicked() {
                desk.view.drawer.show_place(&problem.place);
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
