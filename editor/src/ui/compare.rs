//! One table of all the personalities that share a base.

use std::sync::Arc;

use egui::{DragValue, Frame, Grid, RichText, ScrollArea, Ui};
use tropism_text::NodeKind;

use super::{Desk, theme, widgets};
use crate::documents::syntax::{Key, Lineage, children};
use crate::documents::{Edit, FileKind, file_stem};
use crate::workbench::Command;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let selected = desk.behaviour().and_then(|behaviour| bench.documents.lineage(behaviour.path()));
    let Some(base) = selected.as_ref().and_then(|lineage| lineage.paths().last()) else {
        return widgets::panel_body(ui, "compare", |ui| widgets::note(ui, "Select a bot to compare it with its kin."));
    };
    let kin = bench.documents.library().files(FileKind::Behaviour).filter(|(_, file)| file.reads(base));
    let mut family: Vec<Arc<Lineage>> = kin.filter_map(|(path, _)| bench.documents.lineage(path)).collect();
    family.sort_by_key(|lineage| lineage.path() != base);
    let mut params: Vec<String> = Vec::new();
    for name in family.iter().flat_map(|lineage| lineage.names(&Key::path(&["params"]))) {
        params.extend((!params.contains(&name)).then_some(name));
    }
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(10).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 19.0;
            ui.spacing_mut().button_padding = egui::vec2(5.0, 1.0);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            Grid::new("personalities").striped(true).spacing([8.0, 3.0]).show(ui, |ui| {
                ui.label("");
                for lineage in &family {
                    let is_selected = selected.as_ref().is_some_and(|it| it.path() == lineage.path());
                    let heading = ui.selectable_label(is_selected, file_stem(lineage.path()));
                    if heading.on_hover_text(lineage.text(&Key::path(&["doc"])).unwrap_or("Select one")).clicked() {
                        desk.commands.push(Command::Open(lineage.path().to_owned()));
                    }
                }
                ui.end_row();
                for name in &params {
                    ui.label(name);
                    family
                        .iter()
                        .for_each(|lineage| _ = ui.push_id((name, lineage.path()), |ui| cell(ui, desk, lineage, name)));
                    ui.end_row();
                }
                if family.len() > 1 {
                    ui.label(RichText::new("also changes").color(theme::faint()));
                    family.iter().for_each(|lineage| other_changes(ui, lineage));
                }
            });
            let advice = match family.len() {
                1 => "It has no personalities yet. Edit > New personality makes one.",
                _ => "Coloured values are the file's own, and grey ones are inherited. Drag or type to change one.",
            };
            widgets::note(ui, advice);
        });
    });
}

fn cell(ui: &mut Ui, desk: &mut Desk<'_>, lineage: &Lineage, name: &str) {
    let Some(node) = lineage.get(&Key::path(&["params", name, "value"])).or(lineage.get(&Key::path(&["params", name])))
    else {
        return drop(ui.label(""));
    };
    let is_own = node.span.file().path() == lineage.path();
    ui.visuals_mut().override_text_color = Some(if is_own { theme::accent() } else { theme::faint() });
    ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
    let (response, value) = match node.kind {
        NodeKind::Bool(mut is_on) => (ui.add(egui::Checkbox::without_text(&mut is_on)), f32::from(is_on)),
        NodeKind::Number(number) => {
            let mut value = number as f32;
            let speed = (value.abs() / 100.0).max(0.01);
            (ui.add(widgets::number_field(DragValue::new(&mut value), speed)), value)
        }
        _ => return drop(ui.label("")),
    };
    if widgets::named(response, &format!("{name} of {}", file_stem(lineage.path()))).changed() {
        desk.adjust(ui, Edit::SetParam { file: lineage.path().to_owned(), name: name.to_owned(), value });
    }
}

/// The sections other than `params` in which a personality differs from its parent.
fn other_changes(ui: &mut Ui, lineage: &Lineage) {
    let sections = lineage.own(&[]).filter(|_| lineage.paths().count() > 1).map(children).unwrap_or_default();
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (section, node) in
            sections.iter().filter(|(key, _)| !["format", "extends", "doc", "params"].contains(&key.text()))
        {
            let label = ui.label(RichText::new(section.text()).font(theme::SMALL).color(theme::muted()));
            label.on_hover_ui(|ui| _ = ui.label(super::text::coloured(node.span.text())));
        }
    });
}
