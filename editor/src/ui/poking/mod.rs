//! Changing the running game: the Poke panel, and what the pointer does in the arena.

pub mod arena;

use std::collections::BTreeMap;

use egui::{Label, RichText, TextEdit, Ui, vec2};
use tropism::contract::InputKind;
use tropism::trace::Reason;
use tropism::{Query, Value};
use tropism_sandbox::{Poke, Scene};

use super::{Desk, theme, widgets};
use crate::workbench::Command;

/// More named pieces than this are switched in the arena instead.
const MOST_PIECES: usize = 40;

#[derive(Default)]
pub struct Form {
    /// The field that is being typed in, and its text.
    typing: Option<(egui::Id, String)>,
    /// The field whose text made no sense, and why.
    refusal: Option<(egui::Id, String)>,
}

pub fn is_forced(desk: &Desk<'_>) -> bool {
    desk.bench.session.focus.explanation().is_some_and(|why| why.decisions().any(|it| it.reason == Reason::Forced))
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let session = &desk.bench.session;
    widgets::panel_body(ui, "poke", |ui| {
        let Some(scene) = session.scene() else { return widgets::note(ui, "Nothing is running.") };
        widgets::note(ui, advice(desk, scene));
        ui.spacing_mut().item_spacing.y = 3.0;
        match session.focus.id().filter(|&id| scene.body(id).is_some()) {
            Some(id) => of_body(ui, desk, scene, id),
            None => widgets::note(ui, "Select a body to change it."),
        }
        let declared = scene.arena().behaviours().iter().flat_map(|it| it.globals());
        let mut globals: BTreeMap<&str, Value> = declared.map(|(name, value)| (name.as_str(), value.clone())).collect();
        globals.extend(scene.world().attributes(None));
        fields(ui, desk, "Globals", globals, |name, value| Poke::Global { name, value });
        let pieces = Vec::from_iter(scene.named_pieces().take(MOST_PIECES));
        if !pieces.is_empty() {
            widgets::section(ui, "Doors and pieces", "ticked is on, or shut", |ui| {
                for piece in pieces {
                    let (name, mut is_on) = (piece.name.clone(), piece.is_on);
                    ui.horizontal(|ui| {
                        if ui.checkbox(&mut is_on, shortened(&name)).on_hover_text(&name).changed() {
                            desk.commands.push(Command::Poke(Poke::Switch { piece: name, is_on: Some(is_on) }));
                        } else if scene.is_held(&name)
                            && ui.button("Let go").on_hover_text("The arena works it again").clicked()
                        {
                            desk.commands.push(Command::Poke(Poke::Switch { piece: name, is_on: None }));
                        }
                    });
                }
            });
        }
    });
}

fn advice(desk: &Desk<'_>, scene: &Scene) -> &'static str {
    match &desk.bench.link {
        _ if !scene.is_of_game() => {
            "Type a value or a formula, then Enter. In the arena, drag the selected body, or right-click."
        }
        Some(link) if link.takes_pokes() && link.is_followed(&desk.bench.session) => {
            "States, memories, orders and events go to the game. The rest are the game's own, so they are only tried as a what-if."
        }
        _ => "This game takes no pokes, so each is tried as a what-if.",
    }
}

fn of_body(ui: &mut Ui, desk: &mut Desk<'_>, scene: &Scene, id: u64) {
    let behaviour = desk.behaviour();
    if let Some(behaviour) = behaviour.filter(|it| it.states().next().is_some()) {
        widgets::section(ui, "State", "", |ui| {
            ui.horizontal(|ui| {
                ui.menu_button("Force into…", |ui| {
                    if let Some(state) = long_list(ui, behaviour.states()) {
                        desk.commands.push(Command::Poke(Poke::State { bot: id, name: Some(state) }));
                    }
                });
                if is_forced(desk) && ui.button("Let it decide again").clicked() {
                    desk.commands.push(Command::Poke(Poke::State { bot: id, name: None }));
                }
            });
        });
    }
    let reads = behaviour.into_iter().flat_map(|it| it.reads()).map(|(name, value)| (name.as_str(), value.clone()));
    let mut attributes: BTreeMap<&str, Value> = reads.chain(scene.world().attributes(Some(id))).collect();
    attributes.retain(|_, value| !matches!(value, Value::Path(_)));
    fields(ui, desk, "Attributes", attributes, |name, value| Poke::Attribute { body: id, name, value });
    let memories = desk.bench.session.focus.explanation().into_iter().flat_map(|why| &why.memory);
    let memories = memories.filter(|it| it.is_declared).map(|it| (it.name.as_str(), it.value.clone()));
    fields(ui, desk, "Memory", memories.collect(), |name, value| Poke::Memory { bot: id, name, value });
}

/// Long names differ at their ends, so it is the middle that goes.
fn shortened(name: &str) -> String {
    const KEPT: usize = 9;
    let letters = Vec::from_iter(name.chars());
    if letters.len() <= 2 * KEPT + 1 {
        return name.to_owned();
    }
    letters[..KEPT].iter().chain(&['…']).chain(&letters[letters.len() - KEPT..]).collect()
}

/// The buttons of a menu that may be too long for the window. Gives the one that was clicked.
pub fn long_list<'a>(ui: &mut Ui, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let buttons = |ui: &mut Ui| names.into_iter().filter(|name| ui.button(*name).clicked()).last().map(str::to_owned);
    egui::ScrollArea::vertical().max_height(380.0).show(ui, buttons).inner
}

fn fields(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    title: &str,
    values: BTreeMap<&str, Value>,
    poke: impl Fn(String, Value) -> Poke,
) {
    if values.is_empty() {
        return;
    }
    // Those of its parts come last.
    let mut values = Vec::from_iter(values);
    values.sort_by_key(|(name, _)| name.contains('.'));
    widgets::section(ui, title, "", |ui| {
        for (name, value) in values {
            if let Some(value) = field(ui, desk, name, &value) {
                desk.commands.push(Command::Poke(poke(name.to_owned(), value)));
            }
        }
    });
}

/// It follows the game until someone types in it.
fn field(ui: &mut Ui, desk: &mut Desk<'_>, name: &str, value: &Value) -> Option<Value> {
    let (id, bench, form) = (ui.scope_id().with(name), desk.bench, desk.kept.get::<Form>());
    let mut text = form.typing.take_if(|it| it.0 == id).map_or_else(|| value.to_string(), |it| it.1);
    let row = ui.horizontal(|ui| {
        let width = ui.available_width();
        ui.allocate_ui_with_layout(vec2(width * 0.5, 20.0), egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_width(width * 0.5);
            ui.add_space(5.0);
            ui.add(Label::new(shortened(name)).truncate()).on_hover_text(name);
        });
        TextEdit::singleline(&mut text).id(id).font(theme::CODE).desired_width(f32::INFINITY).margin(3).show(ui)
    });
    let mut output = row.inner;
    let response = widgets::named(output.response.response.clone(), &format!("Set {name}"));
    if response.gained_focus() {
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), id);
    }
    let mut typed = None;
    if response.has_focus() {
        form.typing = Some((id, text));
    } else if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        let worked_out = bench.session.scene().map(|scene| evaluate(&text, scene, bench.session.focus.id()))?;
        (typed, form.refusal) = (worked_out.clone().ok(), worked_out.err().map(|reason| (id, reason)));
    }
    if let Some((_, reason)) = form.refusal.as_ref().filter(|it| it.0 == id) {
        ui.label(RichText::new(widgets::sentence(reason)).font(theme::SMALL).color(theme::error()));
    }
    typed
}

/// A formula is put to the selected bot, or to any.
fn evaluate(text: &str, scene: &Scene, selected: Option<u64>) -> Result<Value, String> {
    let (text, world) = (text.trim(), scene.world());
    let id = text.strip_prefix('#').and_then(|digits| digits.parse().ok()).map(Value::Entity);
    if let Some(value) = id.or(text.parse().ok().map(Value::Number)).or(text.is_empty().then_some(Value::Nothing)) {
        return Ok(value);
    }
    let bot =
        selected.and_then(|id| world.intent(id)).or(world.intents().next()).ok_or("only a number will do here")?;
    Query::new(text).evaluate(world, bot.id(), scene.dt()).map_err(|error| match error {
        tropism::Error::Formula(problems) => problems.first().map_or(String::new(), |it| it.message.clone()),
        other => other.to_string(),
    })
}

/// Those that any behaviour here listens for.
fn events(scene: &Scene) -> std::collections::BTreeSet<String> {
    let inputs = scene.arena().behaviours().iter().flat_map(|it| it.contract().inputs);
    inputs.filter(|input| input.kind == InputKind::Event).map(|input| input.name).collect()
}
