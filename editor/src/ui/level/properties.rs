//! The settings of whatever is selected in the level.

use egui::{Align, ComboBox, DragValue, Label, Layout, RichText, Sense, TextEdit, Ui};

use crate::documents::Edit;
use crate::documents::level::{Level, Piece};
use crate::documents::syntax::{Key, children, number_text, string_text};
use crate::ui::{Desk, theme, widgets};
use crate::workbench::Command;

/// A form for one arena.
struct Sheet<'a, 'b> {
    desk: &'a mut Desk<'b>,
    level: &'a Level,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, level: &Level) {
    let selected =
        desk.kept.get::<super::Building>().selected.clone().filter(|(piece, _)| level.get(&piece.keys(&[])).is_some());
    let unit = desk.bench.session.scene().map_or(1.0, |scene| scene.arena().body_radius() / 10.0);
    let mut sheet = Sheet { desk, level };
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().button_padding.y = 1.0;
    let Some((piece, _)) = selected else { return widgets::section(ui, "Bounds", "", |ui| sheet.bounds(ui, unit)) };
    widgets::section(ui, piece.section.trim_end_matches('s'), &piece.name, |ui| {
        ui.push_id(&piece.name, |ui| match piece.section {
            "walls" => sheet.number(ui, "thickness", piece.keys(&["thickness"]), 8.0 * unit, 0.5 * unit),
            "obstacles" => sheet.number(ui, "radius", piece.keys(&["radius"]), 0.0, unit),
            "spawns" => sheet.spawn(ui, &piece),
            _ => {}
        });
        if ui.button(format!("Delete {}", piece.name)).clicked() {
            sheet.desk.commands.push(Command::Edit(level.delete(&piece, None)));
        }
    });
}

fn row(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.add_space(5.0);
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.push_id(name, control));
    });
}

impl Sheet<'_, '_> {
    fn set(&mut self, ui: &Ui, keys: Vec<Key>, value: String) {
        self.desk.adjust(ui, Edit::Set { file: self.level.path().to_owned(), keys, value });
    }

    /// A formula is shown as it is, and leads to its line.
    fn number(&mut self, ui: &mut Ui, name: &str, keys: Vec<Key>, default: f32, step: f32) {
        row(ui, name, |ui| {
            if let Some(formula) = self.level.get(&keys).filter(|_| self.level.number(&keys).is_none()) {
                let text = RichText::new(formula.span.text()).font(theme::CODE).color(theme::string());
                if ui
                    .add(Label::new(text).truncate().sense(Sense::click()))
                    .on_hover_text("Edit it in the text")
                    .clicked()
                {
                    self.desk.view.show_place(&formula.span.place());
                }
                return;
            }
            let before = self.level.number(&keys).unwrap_or(default);
            let mut value = before;
            widgets::named(ui.add(widgets::number_field(DragValue::new(&mut value), step / 2.0)), name);
            let is_count = matches!(name, "count" | "team");
            let value = if is_count { value.round().max(0.0) } else { value };
            if value != before {
                self.set(ui, keys, number_text(value));
            }
        });
    }

    fn bounds(&mut self, ui: &mut Ui, unit: f32) {
        let key = |setting| Key::setting(setting).after(&Key::path(&["bounds"]));
        if self.level.get(&key("radius")).is_some() {
            self.number(ui, "radius", key("radius"), 0.0, 4.0 * unit);
        } else if self.level.get(&key("size")).is_some() {
            self.number(ui, "width", Key::Index(0).after(&key("size")), 0.0, 4.0 * unit);
            self.number(ui, "height", Key::Index(1).after(&key("size")), 0.0, 4.0 * unit);
        } else {
            widgets::note(
                ui,
                &format!(
                    "The default: the map's, or {} by {}.",
                    widgets::number(1200.0 * unit),
                    widgets::number(800.0 * unit)
                ),
            );
        }
    }

    fn spawn(&mut self, ui: &mut Ui, piece: &Piece) {
        let level = self.level;
        let bodies = self.desk.bench.session.scene().into_iter().flat_map(|scene| scene.bodies());
        let members: Vec<_> = bodies.filter(|body| body.spawn().is_some_and(|(name, _)| name == piece.name)).collect();
        let team = members.first().map_or(0, |body| body.team());
        self.number(ui, "count", piece.keys(&["count"]), members.len() as f32, 0.2);
        self.number(ui, "team", piece.keys(&["team"]), team.into(), 0.1);
        self.route(ui, piece);
        let kind =
            level.get(&piece.keys(&["kind"])).and_then(|kinds| kinds.one_or_many().first()?.text(&Default::default()));
        let Some(kind) = kind else { return };
        let attributes = Key::path(&["attributes"]);
        let mut names: Vec<&str> =
            members.first().into_iter().flat_map(|body| body.attributes()).map(|(name, _)| name).collect();
        if members.is_empty() {
            let written = level.through_likes(kind, &attributes).and_then(|keys| level.get(&keys)).map(children);
            return written.into_iter().flatten().for_each(|(key, _)| self.attribute(ui, piece, kind, key.text()));
        }
        names.retain(|name| level.through_likes(kind, &Key::name(name).after(&attributes)).is_some());
        names.into_iter().for_each(|name| self.attribute(ui, piece, kind, name));
        ui.horizontal(|ui| {
            let typed = &mut self.desk.kept.get::<super::Building>().new_attribute;
            let field =
                TextEdit::singleline(typed).hint_text(widgets::hint("New attribute")).desired_width(f32::INFINITY);
            let field = widgets::named(ui.add(field), "New attribute")
                .on_hover_text(format!("Type a name and press Enter. Every {kind} gets it"));
            if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !typed.trim().is_empty() {
                let keys = Key::path(&["kinds", kind, "attributes", std::mem::take(typed).trim()]);
                if level.through_likes(kind, &keys[2..]).is_none() {
                    self.set(ui, keys, "0".to_owned());
                }
            }
        });
    }

    /// A change goes to this spawn alone, and the kind's value is where it starts.
    fn attribute(&mut self, ui: &mut Ui, piece: &Piece, kind: &str, name: &str) {
        let of_kind = self.level.through_likes(kind, &Key::path(&["attributes", name])).unwrap_or_default();
        let own = piece.keys(&["attributes", name]);
        let usual = self.level.number(&of_kind);
        let keys = if usual.is_some() || self.level.get(&own).is_some() { own } else { of_kind };
        self.number(ui, name, keys, usual.unwrap_or(0.0), usual.map_or(1.0, |it| (it.abs() / 50.0).max(0.1)));
    }

    fn route(&mut self, ui: &mut Ui, piece: &Piece) {
        let (routes, keys) = (self.level.names(&Key::path(&["routes"])), piece.keys(&["route"]));
        if routes.is_empty() {
            return;
        }
        let given = self.level.text(&keys);
        row(ui, "route", |ui| {
            let menu =
                ComboBox::from_id_salt("route").truncate().selected_text(given.unwrap_or("none")).show_ui(ui, |ui| {
                    if ui.selectable_label(given.is_none(), "none").clicked() && given.is_some() {
                        self.desk.commands.push(Command::Edit(Edit::Remove {
                            file: self.level.path().to_owned(),
                            keys: keys.clone(),
                        }));
                    }
                    for route in &routes {
                        if ui.selectable_label(given == Some(route), route).clicked() {
                            self.set(ui, keys.clone(), string_text(route));
                        }
                    }
                });
            widgets::named(menu.response, "route");
        });
    }
}
