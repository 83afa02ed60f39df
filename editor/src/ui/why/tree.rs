//! Rows that unfold: a number into its formula, and each name in that into its definition.

use egui::{Align2, Frame, Label, Margin, Rect, RichText, Role, Sense, Ui, WidgetInfo, pos2};
use tropism::trace::{Explanation, Formula, Memory};
use tropism::{Place, Value};

use crate::debugger::{DebugCommand, Definition, Question, filled_in, one_line};
use crate::documents::{file_name, file_stem};
use crate::session::TimeCommand;
use crate::ui::icons::Icon;
use crate::ui::widgets::{self, Mark, Row};
use crate::ui::{Desk, theme};
use crate::workbench::Command;

const LINE_LINK: f32 = 30.0;
const MAX_STEM: usize = 10;
const ASK_BUTTON: f32 = 60.0;
const FOLD: f32 = 14.0;

/// A row with a link to its line, and perhaps a "Why not?" button and something to unfold.
#[derive(Default)]
pub struct Node<'a> {
    pub row: Row<'a>,
    pub place: Option<&'a Place>,
    pub question: Option<Question>,
    pub is_leaf: bool,
    pub starts_open: bool,
}

impl Node<'_> {
    pub fn show(self, ui: &mut Ui, desk: &mut Desk<'_>, inside: impl FnOnce(&mut Ui, &mut Desk<'_>)) {
        let name = self.row.name;
        let link = self.place.map_or(String::new(), in_short);
        let link_width =
            (ui.painter().layout_no_wrap(link.clone(), theme::SMALL, theme::faint()).size().x + 6.0).max(LINE_LINK);
        let reserved = link_width + if self.question.is_some() { ASK_BUTTON + 4.0 } else { 0.0 };
        let response = Row { indent: FOLD, reserved, ..self.row }.show(ui);
        if response.hovered() {
            desk.view.pointed_at = Some(name.to_owned());
        }
        let rect = response.rect;
        let slot = |from_right: f32, width: f32| {
            Rect::from_x_y_ranges(rect.right() - from_right - width..=rect.right() - from_right, rect.y_range())
        };
        if let Some(place) = self.place {
            line_link(ui, desk, slot(2.0, link_width), response.id, name, place, &link);
        }
        if let Some(question) = self.question {
            ask_button(
                ui,
                desk,
                slot(link_width + 2.0, ASK_BUTTON).shrink2([0.0, 2.0].into()),
                response.id,
                name,
                question,
            );
        }
        if self.is_leaf {
            return;
        }
        // One that starts open keeps its own fold, so that a new winner is shown unfolded.
        let fold = format!("{name} {}", self.starts_open);
        let is_open = widgets::is_unfolded(ui, &fold, self.starts_open, response.clicked());
        let icon = if is_open { Icon::Unfolded } else { Icon::Folded };
        icon.paint(ui.painter(), pos2(rect.left() + 9.0, rect.center().y), theme::faint());
        if is_open {
            let frame = Frame::new().inner_margin(Margin { left: 12, bottom: 2, ..Margin::ZERO });
            let inner = ui.push_id(name, |ui| frame.show(ui, |ui| inside(ui, desk))).response.rect;
            ui.painter().vline(rect.left() + 9.0, inner.y_range(), (1.0, theme::line()));
        }
    }
}

/// As in `hunter:12`. The end of a long name is what tells a family's files apart.
fn in_short(place: &Place) -> String {
    let stem = file_stem(&place.file);
    match stem.char_indices().nth_back(MAX_STEM).and(stem.char_indices().nth_back(MAX_STEM - 2)) {
        Some((cut, _)) => format!("…{}:{}", &stem[cut..], place.line),
        None => format!("{stem}:{}", place.line),
    }
}

fn line_link(ui: &Ui, desk: &mut Desk<'_>, rect: Rect, row: egui::Id, name: &str, place: &Place, text: &str) {
    let response = ui.interact(rect, row.with("line"), Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, format!("Line of {name}")));
    let ink = if response.hovered() { theme::accent() } else { theme::faint() };
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, text, theme::SMALL, ink);
    if response.on_hover_text(format!("Open {} at line {}", file_name(&place.file), place.line)).clicked() {
        desk.view.show_place(place);
    }
}

fn ask_button(ui: &Ui, desk: &mut Desk<'_>, rect: Rect, row: egui::Id, name: &str, question: Question) {
    let response = ui.interact(rect, row.with("ask"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Why not {name}?")));
    let (fill, ink) = match (desk.bench.debugger.question() == Some(&question), response.hovered()) {
        (true, _) => (theme::selected(), theme::accent()),
        (false, true) => (theme::hover(), theme::bright()),
        (false, false) => (theme::raised(), theme::muted()),
    };
    ui.painter().rect_filled(rect, 4.0, fill);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, "Why not?", theme::SMALL, ink);
    if response.clicked() {
        desk.commands.push(Command::Debug(DebugCommand::Ask(Some(question))));
    }
}

/// Something that stands in line with the rows around it.
pub fn inset<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    Frame::new().inner_margin(Margin::symmetric(5, 2)).show(ui, contents).inner
}

/// "Chosen at tick 120", which goes there. `what` is the first word.
pub fn jump(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, what: &str, tick: Option<u64>) {
    let Some(tick) = tick else { return };
    if tick >= why.tick {
        return widgets::note(ui, &format!("{what} in this step"));
    }
    let text = RichText::new(format!("{what} at tick {tick}")).font(theme::SMALL);
    let is_kept = desk.bench.session.timeline().is_some_and(|timeline| timeline.ticks().start <= tick);
    let link = inset(ui, |ui| ui.add_enabled(is_kept, egui::Link::new(text)));
    if link.on_hover_text("Go to that tick").on_disabled_hover_text("That is before the recording begins").clicked() {
        desk.commands.push(Command::Time(TimeCommand::Visit { tick, bot: why.id }));
    }
}

/// A value for people: an entity goes by its kind.
pub fn describe(desk: &Desk<'_>, value: &Value) -> String {
    match value.entity().and_then(|id| desk.bench.session.scene()?.body(id)) {
        Some(body) => format!("{} {value}", body.kind()),
        None => value.to_string(),
    }
}

pub fn formulas(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, formulas: &[Formula]) {
    for (at, each) in formulas.iter().enumerate() {
        let is_repeat = formulas[..at].iter().any(|it| (&it.name, &it.text) == (&each.name, &each.text));
        if !is_repeat {
            formula(ui, desk, why, each, false);
        }
    }
}

pub fn formula(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, formula: &Formula, starts_open: bool) {
    let (text, definition) = (one_line(&formula.text), Definition::of(why, formula));
    let is_labelled = !formula.name.is_empty() && formula.name != text;
    let behaviour = desk.bench.session.scene().and_then(|scene| desk.bench.session.focus.behaviour(scene));
    let place = match definition.filter(|_| !is_labelled) {
        Some(Definition::Param(name)) => {
            behaviour.and_then(|it| it.params().iter().find(|it| it.name == name)).map(|it| &it.place)
        }
        Some(Definition::Value(value)) => Some(&value.place),
        Some(Definition::Memory(memory)) => Some(&memory.place),
        Some(Definition::Sense(sense)) => Some(&sense.place),
        None => Some(&formula.place),
    };
    let value = describe(desk, &formula.value);
    let is_leaf = match definition {
        _ if is_labelled => text == value,
        Some(definition) => matches!(definition, Definition::Param(_)),
        None => formula.parts.is_empty(),
    };
    let value_colour = Some(if formula.value == Value::Bool(false) { theme::warning() } else { theme::accent() });
    let row = Row { name: if is_labelled { &formula.name } else { &text }, value, value_colour, ..Row::default() };
    Node { row, place, is_leaf, starts_open, question: None }.show(ui, desk, |ui, desk| match definition {
        Some(_) if is_labelled => {
            let mut bare = formula.clone();
            bare.name.clear();
            self::formula(ui, desk, why, &bare, true);
        }
        Some(Definition::Value(value)) => working(ui, desk, why, value),
        Some(Definition::Memory(memory)) => remembered(ui, desk, why, memory),
        Some(Definition::Sense(sense)) => super::targets::choice(ui, desk, why, sense),
        _ => working(ui, desk, why, formula),
    });
}

/// A formula as written, then with its values filled in, then its parts.
pub fn working(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, formula: &Formula) {
    if Definition::of(why, formula).is_some() {
        let mut bare = formula.clone();
        bare.name.clear();
        return self::formula(ui, desk, why, &bare, false);
    }
    let (written, filled) = (one_line(&formula.text), filled_in(formula));
    inset(ui, |ui| {
        let mut code = |text: &str, ink| ui.add(Label::new(RichText::new(text).font(theme::CODE).color(ink)).wrap());
        code(&written, theme::muted());
        if filled != written {
            code(&format!("= {filled}"), theme::text());
        }
    });
    formulas(ui, desk, why, &formula.parts);
}

pub fn remembered(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, memory: &Memory) {
    jump(ui, desk, why, "Set", memory.set_at);
    if let Some(left) = memory.forgotten_in {
        widgets::note(ui, &format!("Forgotten in {left:.1} s"));
    }
    if !memory.rule.is_empty() {
        widgets::note(ui, "Its rule, as things stand:");
    }
    formulas(ui, desk, why, &memory.rule);
}

pub fn dot(desk: &Desk<'_>, name: &str, is_on: bool) -> Mark {
    (if is_on { Mark::Dot } else { Mark::Ring })(desk.view.palette.colour(name))
}
