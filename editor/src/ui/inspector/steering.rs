//! The active steering terms, each with its strength and its mute and solo switches.

use egui::{Align2, Color32, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use tropism::Value;
use tropism::trace::{Explanation, Formula, Section};

use super::{link, plot, unfold};
use crate::debugger::in_the_way;
use crate::session::SeriesKind;
use crate::ui::why::describe;
use crate::ui::widgets::{self, Mark, Row, steady};
use crate::ui::{Desk, theme};
use crate::workbench::Command;

const SWITCH: f32 = 17.0;
const SWITCHES: f32 = 2.0 * SWITCH + 7.0;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    let steering = &why.steering;
    let length = |vector: [f32; 2]| Vec2::from(vector).length();
    let speed = format!("speed {}", steady(length(why.velocity)));
    let aside = if steering.ring.is_empty() { speed } else { format!("context ring, {speed}") };
    widgets::section(ui, "Steering", &aside, |ui| {
        let lengths = steering.terms.iter().filter_map(|term| term.vector).chain([steering.result]).map(length);
        let top = lengths
            .fold(plot::top(desk.bench.session.focus.history(), SeriesKind::TermStrength, plot::BAR_MEMORY), f32::max);
        for term in &steering.terms {
            let (name, strength) = (&*term.formula.name, term.vector.map(length));
            let colour = desk.view.palette.colour(name);
            let used = strength.unwrap_or(0.0) * if term.is_muted { 1.0 } else { term.share };
            let row = Row {
                name,
                mark: if term.is_danger { Mark::Ring(colour) } else { Mark::Dot(colour) },
                value: strength.map_or_else(|| why_nothing(why, &term.formula), |_| steady(used)),
                bar: strength.map(|_| ([0.0, used / top], colour)),
                notch: strength.filter(|&asked| asked > used).map(|asked| asked / top),
                is_dim: term.is_muted || strength.is_none(),
                reserved: SWITCHES,
                ..Row::default()
            };
            let row = row.show(ui);
            switches(ui, desk, row.rect, name, term.is_muted);
            link(desk, row, name, &term.formula.place, |ui| {
                unfold(ui, &term.formula, 0);
                if term.vector.is_none() {
                    ui.weak(format!("It gives nothing, and is left out: {}.", why_nothing(why, &term.formula)));
                } else if term.is_danger {
                    ui.weak("It marks danger in the context ring.");
                } else if !term.is_muted && term.vector.is_some() && term.share < 1.0 {
                    ui.weak(format!("Earlier terms leave room for {:.0}% of it.", term.share * 100.0));
                }
            });
        }
        let result = length(steering.result);
        let (mark, bar) = (Mark::Dot(theme::bright()), Some(([0.0, result / top], theme::bright())));
        let row = Row { name: "result", mark, bar, value: steady(result), reserved: SWITCHES, ..Row::default() };
        row.show(ui).on_hover_ui(|ui| {
            ui.weak("The terms combined, which `motion` turns into a velocity.");
            why.motion.iter().for_each(|setting| unfold(ui, setting, 0));
        });
        if let Some(avoidance) = &why.avoidance {
            let value = match avoidance.in_the_way.len() {
                _ if avoidance.has_settled => "settled".to_owned(),
                0 => if avoidance.is_held_by_wall { "a wall" } else { "clear" }.to_owned(),
                count => format!("{count} in the way"),
            };
            let row = Row {
                name: "avoidance",
                mark: Mark::Ring(theme::warning()),
                value,
                reserved: SWITCHES,
                ..Row::default()
            };
            row.show(ui).on_hover_text(in_the_way(avoidance, |id| describe(desk, &Value::Entity(id))).join(" "));
        }
        hold_height(ui, why);
        if !desk.bench.session.muted().is_empty() {
            let (value, value_colour) = (format!("{} muted", desk.bench.session.muted().len()), Some(theme::warning()));
            let row = Row { name: "Unmute all", value, value_colour, indent: 15.0, ..Row::default() }.show(ui);
            if row.on_hover_text(desk.bench.session.muted().join(", ")).clicked() {
                desk.commands.push(Command::UnmuteAll);
            }
        }
        if why.decision.is_none() {
            ui.add_space(5.0);
            plot::show(ui, desk, why, SeriesKind::TermStrength);
        }
    });
}

/// Why a term gives nothing, in a few words.
fn why_nothing(why: &Explanation, term: &Formula) -> String {
    // Its `when` clauses are listed among its settings, some of which can also be false.
    let is_gate = |part: &&Formula| !["repeat", "clockwise", "from_start", "keeps its place"].contains(&&*part.name);
    if let Some(gate) = term.parts.iter().filter(is_gate).find(|part| part.value == Value::Bool(false)) {
        return format!("needs {}", gate.name);
    }
    let stock = || match term.text.split('(').next().unwrap_or_default().trim() {
        "AvoidWalls" => "no wall near",
        "KeepInside" => "no edge near",
        "Travel" | "FollowPath" | "Formation" => "waits for a route",
        _ => "gives nothing",
    };
    first_missing(why, term).map_or_else(|| stock().to_owned(), |name| format!("no {name}"))
}

/// The first name in a formula that stands for nothing, or for a sense that has found nothing.
fn first_missing<'a>(why: &Explanation, formula: &'a Formula) -> Option<&'a str> {
    let is_missing = match formula.refers_to {
        Some(Section::Senses) => why.senses.iter().any(|sense| sense.name == formula.text && sense.held.is_empty()),
        Some(_) => formula.value == Value::Nothing,
        None => false,
    };
    is_missing.then_some(&*formula.text).or_else(|| formula.parts.iter().find_map(|part| first_missing(why, part)))
}

/// Leaves room for the most terms that this bot has had, so what is below stays still as its state changes.
fn hold_height(ui: &mut Ui, why: &Explanation) {
    let (id, rows) = (ui.scope_id().with("most terms"), why.steering.terms.len());
    let before = ui.data(|data| data.get_temp::<(u64, usize)>(id)).filter(|&(bot, _)| bot == why.id);
    let most = before.map_or(rows, |(_, most)| most.max(rows));
    ui.data_mut(|data| data.insert_temp(id, (why.id, most)));
    ui.add_space((most - rows) as f32 * (widgets::ROW_HEIGHT + ui.spacing().item_spacing.y));
}

fn switches(ui: &Ui, desk: &mut Desk<'_>, row: Rect, term: &str, is_muted: bool) {
    let at = |from_right: f32| Rect::from_center_size(row.right_center() - vec2(from_right, 0.0), Vec2::splat(SWITCH));
    if switch(ui, at(SWITCH * 1.5 + 5.0), &format!("Mute {term}"), is_muted.then_some(theme::warning())) {
        desk.commands.push(Command::ToggleMute(term.to_owned()));
    }
    if switch(
        ui,
        at(SWITCH * 0.5 + 3.0),
        &format!("Solo {term}"),
        desk.bench.session.is_solo(term).then_some(theme::accent()),
    ) {
        desk.commands.push(Command::ToggleSolo(term.to_owned()));
    }
}

/// Shows the first letter of its `name`, and is filled with `lit` while it is on.
fn switch(ui: &Ui, rect: Rect, name: &str, lit: Option<Color32>) -> bool {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, lit.is_some(), name));
    let unlit = if response.hovered() { (theme::wall(), theme::bright()) } else { (theme::raised(), theme::muted()) };
    let (fill, ink) = lit.map_or(unlit, |colour| (colour, theme::void()));
    ui.painter().rect_filled(rect, 3.0, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, &name[..1], theme::strong(ui.ctx(), 9.5), ink);
    response.on_hover_text(format!("{name}, for this bot only")).clicked()
}
