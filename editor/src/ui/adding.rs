//! The palette: search for something to add to a behaviour, fill it in, and see the line first.

use egui::{ComboBox, Frame, Grid, Key, Label, Modifiers, ScrollArea, TextEdit, Ui, vec2};

use super::dialogs;
use super::widgets::{self, Row};
use super::{Desk, text, theme};
use crate::documents::catalogue::{self, Form, Item};
use crate::documents::syntax::{Key as FileKey, Lineage};
use crate::documents::{Edit, file_name};
use crate::workbench::Command;

const HEIGHT: f32 = 400.0;

pub struct Adding {
    file: String,
    items: Vec<Item>,
    tags: Vec<String>,
    search: String,
    /// The state that steering terms go in at first.
    state: String,
    form: Option<Form>,
    /// The form as it was last tried, and what came of that.
    tried: Option<(Form, Result<Edit, String>)>,
}

/// For the selected bot's behaviour.
pub fn open(desk: &mut Desk<'_>, search: &str, state: &str) {
    let Some(file) = desk.behaviour().map(|it| it.path().to_owned()) else { return };
    let (items, tags, search, state) =
        (catalogue::items(), desk.bench.documents.tags(), search.to_owned(), state.to_owned());
    let mut adding = Adding { file, items, tags, search, state, form: None, tried: None };
    desk.ask(move |ui, desk| adding.show(ui, desk));
}

impl Adding {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.set_width(720.0);
        dialogs::heading(ui, &format!("Add to {}", file_name(&self.file)), "");
        let Some(lineage) = desk.bench.documents.lineage(&self.file) else {
            dialogs::confirm(ui, "Add", false, "This file has an error. Mend that first.");
            return;
        };
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(230.0, HEIGHT), egui::Layout::top_down(egui::Align::Min), |ui| {
                self.list(ui, &lineage)
            });
            ui.add_space(12.0);
            ui.vertical(|ui| self.form.iter_mut().for_each(|form| fill_in(ui, form, &lineage, &self.tags)));
        });
        if self.tried.as_ref().map(|(form, _)| form) != self.form.as_ref() {
            let attempt =
                |form: &Form| form.edit(&lineage).and_then(|edit| desk.bench.documents.try_edit(&edit).map(|_| edit));
            self.tried = self.form.clone().map(|form| (form.clone(), attempt(&form)));
        }
        let outcome = self.tried.as_ref().map(|(_, outcome)| outcome.clone());
        let error = outcome.clone().and_then(Result::err).map(|reason| widgets::sentence(&reason)).unwrap_or_default();
        let edit = outcome.and_then(Result::ok);
        if dialogs::confirm(ui, "Add", edit.is_some(), &error) {
            desk.commands.extend(edit.map(Command::Edit));
            ui.close();
        }
    }

    fn list(&mut self, ui: &mut Ui, lineage: &Lineage) {
        let take = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up) = (take(Key::ArrowDown), take(Key::ArrowUp));
        let is_new_search = ui.horizontal(|ui| dialogs::field(ui, "Search", &mut self.search, 172.0).changed()).inner;
        let found = catalogue::search(&self.items, &self.search);
        let was = found.iter().position(|item| self.form.as_ref().is_some_and(|form| form.item == **item));
        let mut chosen =
            (was.filter(|_| !is_new_search).unwrap_or(0) + down).saturating_sub(up).min(found.len().saturating_sub(1));
        ScrollArea::vertical().max_height(HEIGHT - 34.0).min_scrolled_height(HEIGHT - 34.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for (index, item) in found.iter().enumerate() {
                    let (value, value_colour, is_selected) =
                        (item.kind.to_owned(), Some(theme::faint()), index == chosen);
                    let row = Row {
                        name: &item.title,
                        value,
                        value_colour,
                        is_selected,
                        is_skipped_by_tab: true,
                        ..Row::default()
                    }
                    .show(ui);
                    if is_selected && was != Some(index) {
                        row.scroll_to_me(None);
                    }
                    chosen = if row.on_hover_text(widgets::prose(item.doc, theme::text())).clicked() {
                        index
                    } else {
                        chosen
                    };
                }
                if found.is_empty() {
                    widgets::note(ui, "Nothing has those words.");
                }
            },
        );
        if was != Some(chosen) {
            self.form = found.get(chosen).map(|item| Form::new(item, lineage, &self.tags));
            self.form
                .iter_mut()
                .filter(|form| form.item.section == "steering")
                .for_each(|form| form.parent = self.state.clone());
        }
    }
}

fn fill_in(ui: &mut Ui, form: &mut Form, lineage: &Lineage, tags: &[String]) {
    dialogs::heading(ui, &form.item.title, form.item.doc);
    let room = HEIGHT - 50.0 - ui.min_rect().height();
    let scroll = ScrollArea::vertical().id_salt(&form.item.title).max_height(room).min_scrolled_height(room);
    scroll.auto_shrink([false, true]).show(ui, |ui| settings(ui, form, lineage, tags));
    Frame::new().fill(theme::well()).corner_radius(4).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(text::coloured(&form.text())).wrap());
    });
}

fn settings(ui: &mut Ui, form: &mut Form, lineage: &Lineage, tags: &[String]) {
    Grid::new("form").spacing([12.0, 4.0]).min_col_width(84.0).show(ui, |ui| {
        if form.item.is_named {
            line(ui, "Name", &mut form.name, "", &[]);
        }
        let states = lineage.names(&FileKey::path(&["states"]));
        if form.item.section == "fields" {
            line(ui, "In the field", &mut form.parent, "", &lineage.names(&FileKey::path(&["fields"])));
        } else if form.item.section == "steering" && !states.is_empty() {
            let label = ui.label("In");
            let title = |state: &str| if state.is_empty() { "every state".to_owned() } else { state.to_owned() };
            let menu =
                ComboBox::from_id_salt("state").width(160.0).selected_text(title(&form.parent)).show_ui(ui, |ui| {
                    for state in [String::new()].into_iter().chain(states) {
                        ui.selectable_value(&mut form.parent, state.clone(), title(&state));
                    }
                });
            menu.response.labelled_by(label.id);
            ui.end_row();
        }
        for (setting, value) in form.item.settings.iter().zip(&mut form.values) {
            let label = line(
                ui,
                setting.name,
                value,
                setting.default.unwrap_or("needed"),
                &catalogue::choices(setting, lineage, tags),
            );
            if !setting.doc.is_empty() {
                label.on_hover_text(widgets::prose(setting.doc, theme::text()));
            }
        }
    });
}

fn line(ui: &mut Ui, name: &str, value: &mut String, hint: &str, choices: &[String]) -> egui::Response {
    let label = ui.label(name);
    ui.horizontal(|ui| {
        ui.add(
            TextEdit::singleline(value)
                .font(theme::CODE)
                .hint_text(widgets::hint(&hint.replace('`', "")))
                .margin(5)
                .desired_width(290.0),
        )
        .labelled_by(label.id);
        if !choices.is_empty() {
            ui.menu_button("Pick", |ui| {
                choices.iter().for_each(|choice| _ = ui.selectable_value(value, choice.clone(), choice))
            });
        }
    });
    ui.end_row();
    label
}
