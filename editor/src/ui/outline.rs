//! The parts of the selected bot's behaviour, to add to, rename and remove.

use egui::Ui;

use super::icons::Icon;
use super::shell::dialogs::Dialog;
use super::widgets::{self, Mark, Row};
use super::{Desk, adding, theme};
use crate::workbench::syntax::{Key, Lineage};
use crate::workbench::{Command, Edit, file_stem};

/// Each with the setting that holds its entries' own entries: `""` if they are held directly.
const SECTIONS: [(&str, Option<&str>); 12] = [
    ("states", Some("steering")),
    ("steering", None),
    ("senses", None),
    ("actions", Some("actions")),
    ("fields", Some("")),
    ("params", None),
    ("values", None),
    ("memory", None),
    ("curves", None),
    ("functions", None),
    ("claims", None),
    ("layers", None),
];

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::panel_body(ui, "outline", |ui| {
        let Some(behaviour) = desk.behaviour() else { return widgets::note(ui, "Select a bot to see its parts.") };
        let Some(lineage) = desk.bench.lineage(behaviour.path()) else {
            return widgets::note(ui, "Mend the file's errors first.");
        };
        ui.horizontal(|ui| {
            if ui.button("Add…").on_hover_text("A term, sense, state, action or param").clicked() {
                adding::open(desk, "", "");
            }
            if ui.button("New personality…").on_hover_text("A file that extends this one").clicked() {
                desk.view.dialog = Some(Dialog::new_behaviour(Some(behaviour.path().to_owned())));
            }
        });
        ui.add_space(4.0);
        for (section, inner) in SECTIONS {
            let names = lineage.names(&Key::path(&[section]));
            if names.is_empty() {
                continue;
            }
            widgets::section(ui, section, "", |ui| {
                for keys in names.iter().map(|name| Key::path(&[section, name])) {
                    entry(ui, desk, &lineage, &keys);
                    let Some(inner) = inner else { continue };
                    let within = if inner.is_empty() { keys } else { Key::setting(inner).after(&keys) };
                    lineage
                        .names(&within)
                        .iter()
                        .for_each(|name| entry(ui, desk, &lineage, &Key::name(name).after(&within)));
                }
            });
        }
    });
}

fn entry(ui: &mut Ui, desk: &mut Desk<'_>, lineage: &Lineage, keys: &[Key]) {
    let Some((node, name)) = lineage.get(keys).zip(keys.last().map(Key::text)) else { return };
    let (file, writer) = (lineage.path(), node.span.file().path());
    let area = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), widgets::ROW_HEIGHT));
    let is_pointed_at = ui.rect_contains_pointer(area);
    let is_state = matches!(keys, [section, _] if section.text() == "states");
    let row = Row {
        name,
        mark: Mark::Dot(desk.view.palette.colour(name)),
        value: if writer == file || is_pointed_at { String::new() } else { format!("↑ {}", file_stem(writer)) },
        value_colour: Some(theme::faint()),
        indent: if keys.len() > 2 { 15.0 } else { 0.0 },
        reserved: if is_pointed_at { 60.0 } else { 0.0 },
        ..Row::default()
    };
    let row = row.show(ui);
    if row.clicked() {
        desk.view.show_place(&node.span.place());
    }
    let actions = [(Icon::Close, "Remove"), (Icon::Pencil, "Rename"), (Icon::Plus, "Add a term to")];
    let actions = actions[..2 + usize::from(is_state)].iter().map(|&(icon, verb)| (icon, format!("{verb} {name}")));
    let mut chosen = None;
    row.context_menu(|ui| chosen = actions.clone().rev().filter(|(_, text)| ui.button(text).clicked()).last());
    if is_pointed_at {
        desk.view.pointed_at = Some(name.to_owned());
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout).id_salt(keys));
        ui.spacing_mut().item_spacing.x = 1.0;
        chosen = actions.filter(|(icon, text)| icon.small_button(ui, text).clicked()).last().or(chosen);
    }
    match chosen.map(|(icon, _)| icon) {
        Some(Icon::Close) => {
            desk.commands.push(Command::Edit(Edit::Remove { file: file.to_owned(), keys: keys.to_vec() }))
        }
        Some(Icon::Pencil) => {
            desk.view.dialog = Some(Dialog::rename(file, keys.to_vec(), name.split('(').next().unwrap_or(name)))
        }
        Some(_) => adding::open(desk, "", name),
        None => {}
    }
}
