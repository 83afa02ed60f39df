//! Editing the arena: the Level panel, and what the pointer does in the view while that is in front.

mod properties;
pub mod tools;

use egui::{Button, RichText, Ui};

use super::{Desk, theme, widgets};
use crate::documents::level::{Grab, Level, Piece};
use crate::documents::syntax::Key;
use crate::documents::{FileKind, file_stem};
use crate::workbench::Command;

/// What a click in the arena does.
#[derive(Clone, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Wall,
    Obstacle,
    Route,
    /// Places one of this kind.
    Place(String),
}

#[derive(Default)]
pub struct Building {
    tool: Tool,
    /// With the point or the member of it that was picked.
    selected: Option<(Piece, Option<usize>)>,
    /// With the point of the arena at which it was picked up.
    held: Option<(Grab, [f32; 2])>,
    /// The points so far of a wall or a route.
    drawn: Vec<[f32; 2]>,
    /// Why the last thing could not be picked up.
    refusal: String,
    new_attribute: String,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::panel_body(ui, "level", |ui| {
        let Some(level) = desk.bench.documents.level() else {
            return widgets::note(ui, "This needs an arena file with no errors. File > New arena makes one.");
        };
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        ui.spacing_mut().button_padding = egui::vec2(6.0, 3.0);
        let before = desk.kept.get::<Building>().tool.clone();
        ui.horizontal_wrapped(|ui| {
            for (tool, name) in
                [(Tool::Move, "Move"), (Tool::Wall, "Wall"), (Tool::Obstacle, "Obstacle"), (Tool::Route, "Route")]
            {
                if ui.add(Button::new(name).selected(before == tool)).on_hover_text(advice(&tool)).clicked() {
                    desk.kept.get::<Building>().tool = tool;
                }
            }
            let title = if let Tool::Place(kind) = &before {
                format!("Place {kind}")
            } else {
                "Place a bot or pickup…".to_owned()
            };
            let button = Button::new(title).selected(matches!(before, Tool::Place(_)));
            egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| kinds(ui, desk, &level));
            let tip = "Send a bot all over the level, and mark where it sticks, cannot reach or jams";
            if ui.button("Audit").on_hover_text(tip).clicked() {
                super::lab::audit::start(desk);
            }
        });
        if desk.kept.get::<Building>().tool != before {
            desk.kept.get::<Building>().drawn.clear();
        }
        match desk.kept.get::<Building>().refusal.as_str() {
            "" => widgets::note(ui, advice(&before)),
            refusal => _ = ui.label(RichText::new(refusal).font(theme::SMALL).color(theme::warning())),
        }
        properties::show(ui, desk, &level);
    });
}

fn advice(tool: &Tool) -> &'static str {
    match tool {
        Tool::Move => "Drag a body, a wall or a point. Shift snaps to tens, and Delete removes.",
        Tool::Wall | Tool::Route => "Click each point, then double-click or press Enter.",
        Tool::Obstacle => "Click to place a round obstacle.",
        Tool::Place(_) => "Click to place one. Esc goes back to moving.",
    }
}

/// The arena's kinds, then ways to get a new one.
fn kinds(ui: &mut Ui, desk: &mut Desk<'_>, level: &Level) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let mut new_kind = None;
    for kind in level.names(&Key::path(&["kinds"])) {
        if ui.button(&kind).clicked() {
            desk.kept.get::<Building>().tool = Tool::Place(kind);
        }
    }
    ui.separator();
    if ui.button("A new kind of pickup").on_hover_text("It goes, and scores a point, when a bot touches it").clicked() {
        new_kind =
            Some(level.new_pickup_kind(desk.bench.session.scene().map_or(10.0, |it| it.arena().body_radius()) * 0.8));
    }
    ui.menu_button("A new kind of bot", |ui| {
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (path, _) in
                desk.bench.documents.library().files(FileKind::Behaviour).filter(|(_, file)| !file.is_broken())
            {
                if ui.button(file_stem(path)).on_hover_text(path).clicked() {
                    new_kind = Some(level.new_bot_kind(path, None));
                }
            }
        });
    });
    if let Some((kind, edit)) = new_kind {
        desk.commands.push(Command::Edit(edit));
        desk.kept.get::<Building>().tool = Tool::Place(kind);
    }
}
