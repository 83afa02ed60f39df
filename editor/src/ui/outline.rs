//! The parts of the selected bot's behaviour, to add to, rename and remove.

use std::collections::BTreeMap;

use egui::Ui;
use tropism::schema::BEHAVIOUR;
use tropism_text::Span;

use super::dialogs::{self, Naming};
use super::icons::Icon;
use super::widgets::{self, Mark, Row};
use super::{Desk, adding, theme};
use crate::documents::syntax::{Key, Lineage};
use crate::documents::{Edit, Space, file_stem};
use crate::workbench::Command;

/// The sections that come first.
const LEADING: [&str; 7] = ["states", "tracks", "uses", "steering", "senses", "actions", "fields"];

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::panel_body(ui, "outline", |ui| {
        let Some(behaviour) = desk.behaviour() else { return widgets::note(ui, "Select a bot to see its parts.") };
        // While its brackets do not pair up, the last text that loaded stands in.
        let last_good = || Lineage::of(behaviour.sources()).map(Into::into);
        let Some(lineage) = desk.bench.documents.lineage(behaviour.path()).or_else(last_good) else { return };
        ui.horizontal(|ui| {
            if ui.button("Add…").on_hover_text("A term, sense, state, action or param").clicked() {
                adding::open(desk, "", "");
            }
            if ui.button("New personality…").on_hover_text("A file that extends this one").clicked() {
                dialogs::ask_for_name(
                    desk,
                    dialogs::Naming::Behaviour { parent: Some(behaviour.path().to_owned()) },
                    "",
                );
            }
        });
        ui.add_space(4.0);
        let others = BEHAVIOUR.settings().map(|it| it.name).filter(|name| !LEADING.contains(name));
        for section in LEADING.into_iter().chain(others) {
            let keys = Key::path(&[section]);
            if !lineage.names(&keys).is_empty() {
                widgets::section(ui, section, "", |ui| entries(ui, desk, &lineage, &keys, 0));
            }
        }
        shared_names(ui, desk, behaviour.path());
    });
}

/// Each with those that it holds.
fn entries(ui: &mut Ui, desk: &mut Desk<'_>, lineage: &Lineage, within: &[Key], depth: usize) {
    for keys in lineage.names(within).iter().map(|name| Key::name(name).after(within)) {
        entry(ui, desk, lineage, &keys, depth);
        if within[0].text() == "fields" && depth == 0 {
            entries(ui, desk, lineage, &keys, 1);
        }
        for inner in ["steering", "states", "steps", "tracks", "actions"] {
            entries(ui, desk, lineage, &Key::setting(inner).after(&keys), depth + 1);
        }
    }
}

/// Those that have no entry of their own.
fn shared_names(ui: &mut Ui, desk: &mut Desk<'_>, path: &str) {
    let index = desk.bench.documents.library().index();
    let lineage = index.get(path).map(|file| index.lineage(file)).unwrap_or_default();
    for (space, title) in [(Space::Tag, "tags"), (Space::Event, "events")] {
        let mentions = lineage.iter().flat_map(|file| &file.mentions).filter(|it| it.space == space);
        let named: BTreeMap<&str, &Span> = mentions.rev().map(|it| (it.name.as_str(), &it.span)).collect();
        if named.is_empty() {
            continue;
        }
        widgets::section(ui, title, "", |ui| {
            for (name, span) in named {
                let line = Line { name, span, file: path, depth: 0, actions: &[(Icon::Pencil, "Rename")] };
                if ui.push_id((title, name), |ui| line.show(ui, desk)).inner.is_some() {
                    dialogs::ask_for_name(desk, Naming::Shared(space, name.to_owned()), name);
                }
            }
        });
    }
}

fn entry(ui: &mut Ui, desk: &mut Desk<'_>, lineage: &Lineage, keys: &[Key], depth: usize) {
    let Some((node, name)) = lineage.get(keys).zip(keys.last().map(Key::text)) else { return };
    let (file, is_state) = (lineage.path(), keys.iter().step_by(2).all(|it| matches!(it.text(), "states" | "steps")));
    let full_name = Vec::from_iter(keys.iter().skip(1).step_by(2).map(Key::text)).join(".");
    let actions = [(Icon::Close, "Remove"), (Icon::Pencil, "Rename"), (Icon::Plus, "Add a term to")];
    let line = Line { name, span: &node.span, file, depth, actions: &actions[..2 + usize::from(is_state)] };
    let (file, keys) = (file.to_owned(), keys.to_vec());
    match ui.push_id(&keys, |ui| line.show(ui, desk)).inner {
        Some(Icon::Close) => desk.commands.push(Command::Edit(Edit::Remove { file, keys })),
        Some(Icon::Pencil) => {
            dialogs::ask_for_name(desk, Naming::Rename { file, keys }, name.split('(').next().unwrap_or(name))
        }
        Some(_) => adding::open(desk, "", &full_name),
        None => {}
    }
}

struct Line<'a> {
    name: &'a str,
    span: &'a Span,
    /// The behaviour's own.
    file: &'a str,
    depth: usize,
    actions: &'a [(Icon, &'a str)],
}

impl Line<'_> {
    /// Returns the icon of the action that was chosen.
    fn show(&self, ui: &mut Ui, desk: &mut Desk<'_>) -> Option<Icon> {
        let (name, writer) = (self.name, self.span.file().path());
        let area = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), widgets::ROW_HEIGHT));
        let is_pointed_at = ui.rect_contains_pointer(area);
        let row = Row {
            name,
            mark: Mark::Dot(desk.view.palette.colour(name)),
            value: if writer == self.file || is_pointed_at {
                String::new()
            } else {
                format!("↑ {}", file_stem(writer))
            },
            value_colour: Some(theme::faint()),
            indent: 15.0 * self.depth as f32,
            reserved: if is_pointed_at { 60.0 } else { 0.0 },
            ..Row::default()
        };
        let row = row.show(ui);
        if row.clicked() {
            desk.view.show_place(&self.span.place());
        }
        let actions = self.actions.iter().map(|&(icon, verb)| (icon, format!("{verb} {name}")));
        let mut chosen = None;
        row.context_menu(|ui| chosen = actions.clone().rev().filter(|(_, text)| ui.button(text).clicked()).last());
        if is_pointed_at {
            desk.view.pointed_at = Some(name.to_owned());
            let layout = egui::Layout::right_to_left(egui::Align::Center);
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout));
            ui.spacing_mut().item_spacing.x = 1.0;
            chosen = actions.filter(|(icon, text)| icon.small_button(ui, text).clicked()).last().or(chosen);
        }
        chosen.map(|(icon, _)| icon)
    }
}
