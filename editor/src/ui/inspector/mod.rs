//! The right panel: the selected bot's reasons, from its state down to its actions.

mod details;
mod plot;
mod states;
mod steering;

use egui::{Frame, Label, Margin, Response, RichText, Sense, Ui, vec2};
use tropism::Place;
use tropism::trace::Formula;
use tropism_sandbox::BodyView;

use super::widgets::{self, Row};
use super::{Desk, theme};
use crate::debugger::{DebugCommand, Question};
use crate::documents::file_name;
use crate::workbench::Command;

/// How far a tooltip unfolds a formula.
const MAX_DEPTH: usize = 3;
const MAX_PARTS: usize = 8;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    widgets::panel_body(ui, "inspector", |ui| {
        let Some((scene, body)) = bench.session.scene().and_then(|it| Some((it, it.body(bench.session.focus.id()?)?)))
        else {
            let absent = bench.session.focus.name().map(|name| format!("{name} is not here at this tick. "));
            let invitation = "Click a bot in the arena to see why it does what it does.";
            return widgets::note(ui, &(absent.unwrap_or_default() + invitation));
        };
        header(ui, &body, bench.session.focus.behaviour(scene).map_or("It runs no behaviour.", |it| it.doc()));
        if body.is_player() && bench.session.is_playing() && body.is_bot() {
            widgets::note(ui, "You have the controls. Below is what its behaviour would do.");
        }
        if let Some(why) = bench.session.focus.explanation() {
            states::show(ui, desk, why);
            details::orders(ui, why);
            steering::show(ui, desk, why);
            details::fields(ui, desk, why);
            details::senses(ui, desk, why);
            details::values(ui, desk, why);
            details::memory(ui, desk, why);
            details::actions(ui, desk, why);
            details::claims(ui, desk, scene);
        }
        attributes(ui, &body);
    });
}

fn header(ui: &mut Ui, body: &BodyView<'_>, doc: &str) {
    Frame::new().inner_margin(Margin { left: 4, right: 4, top: 6, bottom: 2 }).show(ui, |ui| {
        ui.horizontal(|ui| {
            let (dot, _) = ui.allocate_exact_size(vec2(14.0, 20.0), Sense::hover());
            ui.painter().circle_filled(dot.center(), 6.0, theme::rgb(body.colour()));
            let team = if body.team() == 0 { String::new() } else { format!("  team {}", body.team()) };
            let name = RichText::new(body.kind()).font(theme::strong(ui.ctx(), 16.0)).color(theme::bright());
            ui.scope(|ui| {
                ui.set_max_width(ui.available_width() - 100.0);
                ui.add(Label::new(name).truncate());
            });
            ui.add(Label::new(RichText::new(format!("#{}{team}", body.id())).color(theme::faint())).truncate());
        });
    });
    if !doc.is_empty() {
        widgets::note(ui, doc);
    }
}

fn attributes(ui: &mut Ui, body: &BodyView<'_>) {
    widgets::section(ui, "Body", &body.tags().collect::<Vec<_>>().join(", "), |ui| {
        let [x, y] = body.velocity();
        for (name, value) in [("moving at", x.hypot(y)), ("radius", body.radius())].into_iter().chain(body.attributes())
        {
            Row { name, value: widgets::number(value), ..Row::default() }.show(ui);
        }
        for (name, left) in body.buffs() {
            Row { name, value: format!("{left:.1} s left"), value_colour: Some(theme::accent()), ..Row::default() }
                .show(ui);
        }
    });
}

/// Makes a row pick its name out in the arena, explain itself, and lead to its line when clicked.
fn link(desk: &mut Desk<'_>, row: Response, name: &str, place: &Place, tooltip: impl FnOnce(&mut Ui)) {
    if row.hovered() {
        desk.view.pointed_at = Some(name.to_owned());
    }
    if row.clicked() {
        desk.view.show_place(place);
    }
    row.on_hover_ui(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        tooltip(ui);
        let text = format!("{}, line {}. Click to see it.", file_name(&place.file), place.line);
        ui.label(RichText::new(text).font(theme::SMALL).color(theme::faint()));
    });
}

/// Makes a right click on a row ask why not.
fn offer_question(desk: &mut Desk<'_>, row: &Response, question: Question) {
    if row.secondary_clicked() {
        desk.commands.push(Command::Debug(DebugCommand::Ask(Some(question))));
        desk.view.open_panel(super::tabs::WHY);
    }
}

/// The first of some conditions that does not hold, as something that is needed.
pub(super) fn failed_clause(conditions: &[Formula]) -> Option<String> {
    let clause = conditions.iter().find(|clause| !clause.value.is_true())?;
    Some(format!("needs {}", if clause.name.is_empty() { &clause.text } else { &clause.name }))
}

/// A formula with its value, and under it those of its pieces.
pub(super) fn unfold(ui: &mut Ui, formula: &Formula, depth: usize) {
    let mut job = egui::text::LayoutJob::default();
    let mut add =
        |text: &str, indent: f32, colour| job.append(text, indent, egui::TextFormat::simple(theme::CODE, colour));
    let name = if formula.name.is_empty() || formula.name == formula.text {
        String::new()
    } else {
        format!("{}: ", formula.name)
    };
    add(&name, depth as f32 * 12.0, theme::muted());
    add(&formula.text.split_whitespace().collect::<Vec<_>>().join(" "), 0.0, theme::text());
    add(&format!(" = {}", formula.value), 0.0, theme::accent());
    job.wrap.max_rows = 4;
    ui.label(job);
    for part in formula.parts.iter().take(MAX_PARTS).filter(|_| depth + 1 < MAX_DEPTH) {
        unfold(ui, part, depth + 1);
    }
}
