//! The File, Edit and View menus.

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Theme, Ui, gui_zoom};

use crate::documents::FileCommand;
use crate::platform::IS_WEB;
use crate::ui::dialogs::{self, Errand};
use crate::ui::panels::PANELS;
use crate::ui::tabs::{ARENA, LEVEL, TEXT};
use crate::ui::view::{Departure, PageErrand};
use crate::ui::{Desk, adding, text, theme};
use crate::workbench::Command;

/// Something that has a place in a menu, and keys that work while typing too.
pub struct Item {
    pub name: &'static str,
    pub keys: KeyboardShortcut,
    act: fn(&mut Desk<'_>),
}

const fn item(name: &'static str, key: Key, act: fn(&mut Desk<'_>)) -> Item {
    Item { name, keys: KeyboardShortcut::new(Modifiers::COMMAND, key), act }
}

const OPEN: Item = item("Open…", Key::O, |desk| dialogs::ask_for_folder(desk, Errand::Open));
const SAVE: Item = item("Save", Key::S, dialogs::save);
const EXPORT: Item = item("Export…", Key::E, dialogs::export);
const QUIT: Item = item("Quit", Key::Q, |desk| desk.view.departure = Some(Departure::Quit));
const UNDO: Item = item("Undo", Key::Z, |desk| desk.commands.push(Command::File(FileCommand::Undo)));
const REDO: Item = item("Redo", Key::Y, |desk| desk.commands.push(Command::File(FileCommand::Redo)));
const ADD: Item = item("Add to the behaviour…", Key::K, |desk| adding::open(desk, "", ""));
// A browser keeps Ctrl+T for itself.
const SHOW_TEXT: Item =
    item("Show or hide the text", if IS_WEB { Key::U } else { Key::T }, |desk| desk.view.toggle_panel(TEXT));
const FIND: Item = item("Find and replace", Key::F, text::find);

pub const ITEMS: &[Item] = &[
    OPEN,
    SAVE,
    EXPORT,
    UNDO,
    REDO,
    ADD,
    SHOW_TEXT,
    FIND,
    #[cfg(not(target_family = "wasm"))]
    QUIT,
];

pub fn shortcuts(ctx: &Context, desk: &mut Desk<'_>) {
    // A small field has its own undo.
    if desk.dialog.is_some() || (ctx.text_edit_focused() && !text::has_focus(ctx) && !text::is_finding(ctx)) {
        return;
    }
    let also_redo = Item { keys: KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z), ..REDO };
    for item in [&also_redo].into_iter().chain(ITEMS) {
        for _ in 0..ctx.input_mut(|input| input.count_and_consume_key(item.keys.modifiers, item.keys.logical_key)) {
            (item.act)(desk);
        }
    }
}

type Contents = fn(&mut Ui, &mut Desk<'_>);

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let menus: [(_, Contents); 3] = [("File", file), ("Edit", edit), ("View", view)];
    for (title, contents) in menus {
        let button = Button::new(egui::RichText::new(title).color(theme::text())).frame_when_inactive(false);
        egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| {
            ui.set_min_width(210.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.x = 8.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            contents(ui, desk);
        });
    }
}

fn entry(ui: &mut Ui, desk: &mut Desk<'_>, item: &Item, text: &str, is_enabled: bool) {
    if ui.add_enabled(is_enabled, Button::new(text).shortcut_text(ui.ctx().format_shortcut(&item.keys))).clicked() {
        (item.act)(desk);
    }
}

fn file(ui: &mut Ui, desk: &mut Desk<'_>) {
    if ui.button("New project…").clicked() {
        dialogs::ask_for_folder(desk, Errand::Start);
    }
    if ui.button("New behaviour…").clicked() {
        dialogs::ask_for_name(desk, dialogs::Naming::Behaviour { parent: None }, "");
    }
    if ui.button("New arena…").clicked() {
        dialogs::ask_for_name(desk, dialogs::Naming::Arena, "");
    }
    ui.separator();
    entry(ui, desk, &OPEN, OPEN.name, true);
    if !IS_WEB {
        recent(ui, desk);
    }
    if ui.button("Open the samples").clicked() {
        desk.view.departure = Some(Departure::Open(None));
    }
    ui.separator();
    entry(ui, desk, &SAVE, SAVE.name, desk.bench.documents.drafts().next().is_some());
    if ui
        .button("Save as a project…")
        .on_hover_text("Copy every arena, behaviour and check into a new folder")
        .clicked()
    {
        dialogs::ask_for_folder(desk, Errand::SaveAs);
    }
    entry(ui, desk, &EXPORT, EXPORT.name, true);
    if IS_WEB {
        for_the_page(ui, desk, "Download the project as a zip", PageErrand::Zip);
        for_the_page(ui, desk, "Share this moment as a link…", PageErrand::Link);
        ui.separator();
        return for_the_page(ui, desk, "Manual", PageErrand::Manual);
    }
    if ui.button("Link a running game…").clicked() {
        desk.view.open_panel(crate::ui::link::TITLE);
    }
    ui.separator();
    entry(ui, desk, &QUIT, QUIT.name, true);
}

fn recent(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.add_enabled_ui(!desk.view.settings.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for folder in &desk.view.settings.recent {
                if ui.add(Button::new(folder.display().to_string()).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    desk.view.departure = Some(Departure::Open(Some(folder.clone())));
                }
            }
        })
    });
}

fn for_the_page(ui: &mut Ui, desk: &mut Desk<'_>, text: &str, errand: PageErrand) {
    if ui.button(text).clicked() {
        desk.view.page_errand = Some(errand);
    }
}

fn edit(ui: &mut Ui, desk: &mut Desk<'_>) {
    let history = desk.bench.documents.undo();
    for (item, step) in [(&UNDO, history.next_undo()), (&REDO, history.next_redo())] {
        entry(ui, desk, item, format!("{} {}", item.name, step.unwrap_or_default()).trim_end(), step.is_some());
    }
    entry(ui, desk, &FIND, FIND.name, true);
    ui.separator();
    let selected = desk.behaviour().map(|behaviour| behaviour.path().to_owned());
    entry(ui, desk, &ADD, ADD.name, selected.is_some());
    if ui.add_enabled(selected.is_some(), Button::new("New personality…")).clicked() {
        dialogs::ask_for_name(desk, dialogs::Naming::Behaviour { parent: selected }, "");
    }
    for (text, panel) in [("Compare personalities", "Compare"), ("Edit the level", LEVEL), ("Edit the text", TEXT)] {
        if ui.button(text).clicked() {
            desk.view.open_panel(panel);
        }
    }
    if !IS_WEB && ui.button("Choose your text editor…").clicked() {
        dialogs::choose_text_editor(desk, None, String::new());
    }
}

fn view(ui: &mut Ui, desk: &mut Desk<'_>) {
    // In two columns, so that the menu fits the smallest window.
    ui.horizontal_top(|ui| {
        for is_usual in [true, false] {
            ui.vertical(|ui| {
                for panel in PANELS.iter().filter(|it| it.title != ARENA && it.is_open_at_first == is_usual) {
                    let mut is_open = desk.view.docking.is_open(panel.title);
                    if ui.checkbox(&mut is_open, panel.title).changed() {
                        desk.view.docking.set_open(panel.title, is_open);
                    }
                }
            });
        }
    });
    desk.view.docking.wants_reset |=
        ui.button("Reset the layout").on_hover_text("Drag a tab to move its panel").clicked();
    ui.separator();
    for (theme, name) in [(Theme::Dark, "Dark theme"), (Theme::Light, "Light theme")] {
        if ui.radio(ui.ctx().theme() == theme, name).clicked() {
            ui.ctx().set_theme(theme);
        }
    }
    ui.separator();
    gui_zoom::zoom_menu_buttons(ui);
    ui.separator();
    desk.view.is_help_open |= ui.add(Button::new("Keys and mouse").shortcut_text("F1")).clicked();
}
